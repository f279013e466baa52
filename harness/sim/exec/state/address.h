// Finds the bytes that each lane's address means, and announces the accesses and the faults.
#pragma once

#include "sim/exec/state/run.h"

// Generic addresses in these windows mean shared memory and the stack.
#define EXEC_SHARED_WINDOW UINT64_C(0x510000000000)
#define EXEC_STACK_WINDOW UINT64_C(0x520000000000)

// One access by the running lanes, resolved.
typedef struct {
    uint32_t lanes;        // those that did not fault
    uint32_t global_lanes; // of those, the ones in each space that observers see
    uint32_t shared_lanes;
    uint8_t *bytes[LANES];
    uint8_t *states[LANES];
    ExecAccess event; // `regions` is NULL for a lane on the stack
} ExecPlaces;

// Each lane's address is `bases[lane] + displacement`, in the given space.
void exec_resolve(ExecRun *run, ExecPlaces *places, ExecAccessKind kind, PtxSpace space,
                  uint32_t size, const uint64_t *bases, uint64_t displacement);

void exec_announce_access(ExecRun *run, ExecPlaces *places);

// The space that a generic address is in, judging by the address alone: global, shared or local.
PtxSpace exec_space_of(uint64_t address);

// The address of a frame's slot in the stack.
static inline uint64_t exec_frame_address(const ExecFrame *frame)
{
    return (uint64_t)(frame->depth + 1) << PTX_STACK_SLOT_BITS;
}

// Where a lane's parameters begin, in a frame's `stack` and `stack_states`.
static inline size_t exec_parameters_index(const ExecFrame *frame, uint32_t lane)
{
    const ExecCode *const code = frame->context->code;
    return (size_t)lane * code->stack_bytes + code->body->local_bytes;
}
