// Asks the shadow about a write that is none of the threads': the copy engine's, to shared memory.
#pragma once

#include "sim/check/races/shadow.h"

typedef struct {
    Stamp stamp; // 0 if there is none
    Role role;
    uint64_t offset;
} Rival;

// Finds an access to these bytes that does not come before a thread of the running block. The rest
// are then of no more use, and may be forgotten.
Rival rivals_make_way(const Order *order, const ExecPiece *piece, uint32_t thread);
