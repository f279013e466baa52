// Tells an output that depends on the order of blocks from one that depends on an earlier call.
#pragma once

#include "grade/judge/judge.h"

// Makes the trial's first call again, in a new program.
bool is_wrong_in_order(const Judge *model, Trial trial, bool is_reversed);
