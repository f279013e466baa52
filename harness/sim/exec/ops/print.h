// printf in a kernel. Both functions read memory as the one running lane.
#pragma once

#include "sim/exec/state/run.h"

// Returns the number of arguments that the format took, or -1 for a null format, as a card does.
int32_t exec_print(ExecRun *run, uint64_t format_address, uint64_t arguments_address);

// The string at a generic address, cut short at a fault or past 4095 bytes. The caller frees it.
char *exec_read_string(ExecRun *run, uint64_t address);
