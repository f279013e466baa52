// One lane's bulk copy, made a row at a time and announced whole.
#pragma once

#include "sim/exec/state/address.h"

typedef struct {
    ExecRun *run;
    PtxInstruction update; // its mode and type, if it has a mode
    bool flushes;
    bool repeats; // an earlier block of the multicast has had these bytes read for it
    uint64_t bytes;
} ExecTransfer;

ExecTransfer exec_transfer_begin(ExecRun *run);

// Adds a piece to the task. Returns its bytes, or NULL after a fault.
uint8_t *exec_transfer_touch(ExecTransfer *transfer, ExecTarget target, ExecPiece *piece);

// Returns the bytes where they went, or NULL after a fault.
uint8_t *exec_transfer_move(ExecTransfer *transfer, ExecTarget to, ExecTarget from, uint32_t size);

// With defined bytes, which the caller writes.
uint8_t *exec_transfer_fill(ExecTransfer *transfer, ExecTarget to, uint32_t size);

// With no address of an mbarrier, the copy joins its thread's bulk group.
void exec_transfer_end(ExecTransfer *transfer, const ExecTarget *mbarrier);
