// Atomic updates of global and shared memory.
#pragma once

#include "sim/exec/state/postponed.h"

ExecHandler *exec_choose_atomic(const PtxInstruction *instruction, ExecVectorSet set);

// Makes them in the order in which they were noted, and forgets them.
void exec_make_postponed_updates(ExecPostponed *postponed);
