// The instructions that every lane of a warp must come to, and wgmma, which takes four warps.
#pragma once

#include "sim/exec/state/run.h"

// Returns whether the running lanes go straight on. If not, they are among the warp's paths.
bool exec_aligned(ExecRun *run);

// For when no lane of the running warp is ready: ends the launch if only some are at one.
void exec_check_aligned(ExecRun *run);
