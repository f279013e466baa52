// Serves a usual request whole, when all that it moves is defined. Any other goes lane by lane.
#pragma once

#include "sim/exec/state/run.h"

// For `ld` and `st`.
ExecHandler *exec_choose_access(const PtxFunction *function, const PtxInstruction *instruction,
                                ExecVectorSet set);
