// Lanes that wait for what other threads will do. Their step has an `attempt`, which is made again
// whenever that may have happened.
#pragma once

#include "sim/exec/state/run.h"

// Returns whether the running lanes go straight on. If not, they are among the warp's paths.
bool exec_wait(ExecRun *run);

// Lets those in a block of the running cluster go on that now can. Returns whether there were any.
bool exec_wake(ExecRun *run, ExecBlockState *block);

// The same, with this in place of each one's own attempt.
bool exec_wake_by(ExecRun *run, ExecBlockState *block, ExecAttempt *attempt);
