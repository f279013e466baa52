// A block's barriers. Threads that have exited count as arrived.
#pragma once

#include "sim/exec/state/run.h"

// These lanes are at the running branch, which has PTX_FLAG_STEERS, and some of them take it.
void exec_announce_steering(const ExecRun *run, uint32_t lanes, uint32_t taken);

// Puts the running lanes among the warp's paths, waiting or ready.
void exec_barrier_arrive(ExecRun *run);

// Opens every barrier that waits for nobody now.
void exec_open_barriers(ExecRun *run);
