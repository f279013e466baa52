// A warpgroup's product, whose factors a descriptor finds in shared memory.
#pragma once

#include "sim/exec/state/run.h"

// Each focus is on all the lanes of one of the four warps.
void exec_wgmma(ExecRun *run, const ExecFocus *warps);
