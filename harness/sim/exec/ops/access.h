// The instructions that read and write memory. Each runs for the running lanes.
#pragma once

#include "sim/exec/state/address.h"

// Resolves the address of the running instruction, which must be defined.
void exec_resolve_operand(ExecRun *run, ExecPlaces *places, ExecAccessKind kind, uint32_t size);

void exec_load(ExecRun *run);
void exec_store(ExecRun *run);
void exec_copy(ExecRun *run); // cp.async
void exec_atomic(ExecRun *run);
