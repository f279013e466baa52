// A block's barriers. Threads that have exited count as arrived.
#pragma once

#include "sim/exec/state/run.h"

// Puts the running lanes among the warp's paths, waiting or ready.
void exec_barrier_arrive(ExecRun *run);

// Opens every barrier that waits for nobody now.
void exec_open_barriers(ExecRun *run);

// Ends the launch, when no thread of the running block can move.
void exec_report_deadlock(ExecRun *run);
