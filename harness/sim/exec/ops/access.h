// The instructions that read and write memory. Each runs for the running lanes.
#pragma once

#include "sim/exec/state/address.h"

// Resolves the address of the running instruction, which must be defined.
void exec_resolve_operand(ExecRun *run, ExecPlaces *places, ExecAccessKind kind, uint32_t size);

// Announces a store, and makes it. Lane l's bytes are at packed + l * size, and become defined.
void exec_write_packed(ExecRun *run, ExecPlaces *places, const uint8_t *packed);

// These take any request, with its faults and its undefined values.
ExecHandler exec_load_by_lane, exec_store_by_lane;
ExecHandler exec_copy; // cp.async
