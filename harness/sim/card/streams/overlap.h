// The counts of copies between host and device.
#pragma once

#include "sim/card/streams/backlog.h"
#include "sim/count/tally.h"

typedef struct Overlap Overlap;

Overlap *overlap_create(Timeline *timeline, Tally *tally, Room *room);
void overlap_destroy(Overlap *overlap);
void overlap_forget(Overlap *overlap);
void overlap_count(Overlap *overlap, const Operation *operation, uint64_t bytes, bool is_upload,
                   bool is_pageable);
