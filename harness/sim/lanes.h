// The lanes of a warp. A set of them is a mask, with a bit for each.
#pragma once

#include "sim/counts.h"

enum { LANES = SIM_WARP_LANES };

// Runs the next statement for each lane of a mask, lowest first.
// NOLINTBEGIN(bugprone-macro-parentheses): `lane` is a name to declare
#define FOR_EACH_LANE(lane, mask)                                                                  \
    for (uint32_t lane##s_left = (mask), lane;                                                     \
         lane##s_left && (lane = lowest_lane(lane##s_left), true);                                 \
         lane##s_left &= lane##s_left - 1)
// NOLINTEND(bugprone-macro-parentheses)

static inline uint32_t lowest_lane(uint32_t lanes)
{
    return (uint32_t)__builtin_ctz(lanes);
}

static inline uint32_t count_lanes(uint32_t lanes)
{
    return lanes == UINT32_MAX ? LANES : (uint32_t)__builtin_popcount(lanes);
}
