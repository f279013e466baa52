// The functions that the driver supplies to device code: printf, assert, malloc and free.
#pragma once

#include "sim/exec/state/run.h"

// Makes the call for each running lane, from the lowest up.
void exec_builtin(ExecRun *run, PtxBuiltin builtin, const PtxCall *call);
