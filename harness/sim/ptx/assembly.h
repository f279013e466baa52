// The compiler gives inline assembly the line of its last operand. A reader looks for it at `asm`.
#pragma once

#include "sim/ptx/code.h"

// The line at which the statement begins, if this line is in one and the source can be read.
SimLocation ptx_assembly_start(PtxProgram *program, SimLocation where);
