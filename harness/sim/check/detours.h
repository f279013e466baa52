// Tells a way round a barrier, after which a thread goes on, from a way out of the kernel.
#pragma once

#include "sim/check/watch.h"

// Whether this way from a branch misses a meeting (a barrier, a shuffle or a vote) that the other
// way leads to, and then joins code that follows the meeting and still has work to do.
bool is_detour(const Checks *checks, ExecSite branch, bool is_taken, ExecSite meeting);
