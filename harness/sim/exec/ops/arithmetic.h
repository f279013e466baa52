// Runs an instruction in which each lane computes from its own registers.
#pragma once

#include "sim/exec/state/run.h"

void exec_arithmetic(ExecRun *run);
