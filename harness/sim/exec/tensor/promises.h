// Follows the results of a wgmma until the wait that covers it. The compiler may move them from one
// register to another meanwhile, but anything more is too early.
#pragma once

#include "sim/exec/state/run.h"

static inline bool exec_has_promises(const ExecWarp *warp)
{
    return warp->products.started > warp->products.waited;
}

// For the results of the running wgmma.
void exec_make_promises(ExecRun *run);

// While there are promises, this has to see each instruction before it runs.
void exec_follow_promises(ExecRun *run);

ExecHandler exec_wgmma_fence, exec_wgmma_commit, exec_wgmma_wait;
