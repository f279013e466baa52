// The instructions that read and write memory. Each runs for the running lanes.
#pragma once

#include "sim/exec/state.h"

void exec_load(ExecRun *run);
void exec_store(ExecRun *run);
void exec_copy(ExecRun *run); // cp.async
void exec_atomic(ExecRun *run);
