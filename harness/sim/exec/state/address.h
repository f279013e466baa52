// Finds the bytes that each lane's address means, and announces the accesses and the faults.
#pragma once

#include "sim/exec/state/span.h"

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

// Finds the region and the offset of a piece that has its kind and size. False after a fault.
bool exec_resolve_piece(ExecRun *run, const ExecTarget *target, ExecPiece *piece);

// For an address, or with no region for a size or a stride. False after a fault.
bool exec_check_multiple(ExecRun *run, const ExecTarget *target, uint32_t unit,
                         const char *subject);

void exec_announce_access(ExecRun *run, ExecPlaces *places);

// Where a lane's parameters begin, in a frame's `stack` and `stack_states`.
static inline size_t exec_parameters_index(const ExecFrame *frame, uint32_t lane)
{
    const ExecCode *const code = frame->context->code;
    return (size_t)lane * code->stack_bytes + code->body->local_bytes;
}
