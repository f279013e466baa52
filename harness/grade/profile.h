// What the simulator counted during one call.
#pragma once

#include "sim/card.h"

#include <glib.h>

typedef struct {
    GArray *launches; // of SimLaunch, whose names are interned
    GArray *lines;    // of SimLine
    SimCounts total;
    SimDataFlow flow;
    uint64_t output_bytes_from_host;
} Profile;

void profile_destroy(Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_destroy)

uint64_t launch_blocks(const SimLaunch *launch);
uint64_t launch_threads(const SimLaunch *launch);
