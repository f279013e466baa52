// Decides once what each instruction of a function will do, so that running it decides little.
#pragma once

#include "sim/exec/state/run.h"

// Sets `code->steps`, unless that is done.
void exec_plan_steps(ExecCode *code, ExecVectorSet set);
