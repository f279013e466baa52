// The values that depend on where a thread is: special registers, stack addresses, the active mask.
#pragma once

#include "sim/exec/state/run.h"

void exec_special(ExecRun *run);
