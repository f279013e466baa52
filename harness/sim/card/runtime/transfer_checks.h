// A copy or a fill, and its checks. Each fails the call if it returns an error or false.
#pragma once

#include "sim/card/memory/allocation.h"
#include "sim/card/runtime/call.h"

typedef struct {
    uint64_t address;
    uint64_t pitch;         // from row to row
    uint64_t slice_pitch;   // from slice to slice
    Allocation *allocation; // found by the transfer; NULL for pageable memory
} TransferSide;

// A copy or a fill of rows. With more than one row, each pitch is at least the width.
typedef struct {
    TransferSide to;
    TransferSide from;
    uint64_t width; // in bytes
    uint64_t height;
    uint64_t depth;
    uint64_t stream;
} Transfer;

// Finds the side's allocation, and checks that the rows stay within it.
bool transfer_check_side(Call *call, const Transfer *transfer, TransferSide *side);
cudaError_t transfer_check_direction(Call *call, const Transfer *transfer, uint64_t direction);
