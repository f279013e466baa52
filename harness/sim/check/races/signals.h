// Remembers the flags that blocks write and check, since where a flag did pass between two
// unordered accesses, one side lacks a fence.
#pragma once

#include "sim/check/races/order.h"

typedef struct {
    GArray *writes; // the latest by each site in each turn of a block
    GArray *polls;  // the latest in each slot for a block
    const Order *order;
} Signals;

Signals signals_create(const Order *order);
void signals_clear(Signals *signals);

// One lane's volatile or atomic write. `released` is what its word then holds, or NULL.
void signals_note_write(Signals *signals, const ExecAccess *access, uint32_t lane, Stamp stamp,
                        const Released *released);
// A volatile or atomic request whose result is more than data.
void signals_note_poll(Signals *signals, const ExecAccess *access, Stamp stamp);

typedef enum { SENDER_IS_FENCED, SENDER_HAS_NO_FENCE, SENDER_FENCES_ITS_BLOCK } SenderFence;

typedef struct {
    Stamp signal; // 0 if no flag passed, and then the rest mean nothing
    Stamp poll;
    SenderFence sender;
    bool receiver_has_no_fence;
} MissingFences;

// For a race between an earlier access and one that a thread of this block is making.
MissingFences signals_explain(const Signals *signals, const ExecBlock *block, Stamp earlier,
                              Stamp later, bool later_is_strong);
