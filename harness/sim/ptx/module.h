// Reads a module's declarations, and skips over the bodies of its functions.
#pragma once

#include "sim/ptx/code.h"

// Adds the symbols in `module->text` to the program. Sets `module->error` if it has to stop early.
void ptx_module_read(PtxProgram *program, PtxModule *module);

void ptx_function_destroy(PtxFunction *function);
