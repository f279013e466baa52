// Follows undefined values from where they are first read to where they begin to matter.
//
// Registers are followed bit by bit, and memory byte by byte, so that moving a struct with padding
// or picking the set half of a word is no fault. None of this runs while all values are defined.
#pragma once

#include "sim/exec/state/address.h"

typedef struct ExecOrigins ExecOrigins;

ExecOrigins *exec_origins_create(void);
void exec_origins_destroy(ExecOrigins *origins);

// Of an operand in the running frame. Its `bits` are 0 if the lane is defined.
ExecTaint exec_taint_of(ExecRun *run, PtxOperand operand, uint32_t lane);
void exec_set_taint(ExecRun *run, PtxOperand result, uint32_t lane, ExecTaint taint);

// Of up to 8 bytes that are being read, of which one at least is undefined. They are at this offset
// in the region, which is NULL for the stack.
ExecTaint exec_taint_of_bytes(ExecRun *run, const uint8_t *states, const ExecRegion *region,
                              uint64_t offset, uint32_t size);

// The same for a part of a lane's access.
static inline ExecTaint exec_taint_in_memory(ExecRun *run, const ExecPlaces *places, uint32_t lane,
                                             size_t offset, uint32_t size)
{
    return exec_taint_of_bytes(run, places->states[lane] + offset, places->event.regions[lane],
                               places->event.offsets[lane] + offset, size);
}

// Marks those bytes of a stored value that are wholly undefined.
void exec_taint_memory(ExecDevice *device, ExecTaint taint, uint8_t *states, uint32_t size);

// The same for a store, unless a computed value goes to global memory, which is a use. Returns
// whether it was.
bool exec_store_taint(ExecRun *run, ExecTaint taint, uint32_t lane, bool is_global, uint8_t *states,
                      uint32_t size);

ExecTaint exec_absent_lane_taint(ExecRun *run, bool is_in_mask);

// Announces a use, if any of these bits of the operand is undefined in a running lane.
void exec_use_operand(ExecRun *run, PtxOperand operand, uint64_t bits, ExecUseKind use);
void exec_use_taint(ExecRun *run, ExecTaint taint, uint32_t lanes, ExecUseKind use);
