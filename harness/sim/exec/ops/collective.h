// Shuffles, votes, matches, reductions and __syncwarp. Each waits for the live lanes of its mask,
// which may come to different instructions of the same kind.
#pragma once

#include "sim/exec/state/run.h"

// Returns whether the running lanes go straight on. If not, they are among the warp's paths.
bool exec_collective(ExecRun *run);

// For when no lane of the running warp is ready: lets some that wait in a collective go on, and
// announces a divergence if they leave lanes behind. False if none waits in one.
bool exec_release_stuck_collective(ExecRun *run);
