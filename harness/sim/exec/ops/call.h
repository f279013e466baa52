// Calls, returns and exits.
#pragma once

#include "sim/exec/state/run.h"

// Returns whether the running lanes go straight on. If not, they are among the warp's paths.
bool exec_call(ExecRun *run);

// For `ret` and `exit`.
void exec_return(ExecRun *run);

// For a ret or an exit.
static inline bool exec_ends_threads(const ExecRun *run)
{
    return run->instruction->op == PTX_OP_EXIT || !run->frame->caller;
}
