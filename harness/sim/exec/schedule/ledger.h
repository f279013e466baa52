// Puts together, in the order of the blocks, what the threads of a crew do in any order.
//
// Blocks are handed out in batches. The earliest batch that is not yet entered has the turn: only
// its thread may change the launch's outcome, update global memory atomically or tell observers.
#pragma once

#include "sim/exec/state/postponed.h"

// What a finished block took.
typedef struct {
    uint64_t instructions;
    uint64_t cost; // against the budget
} ExecBill;

// Blocks at neighbouring places, which one thread runs one after another.
typedef struct {
    uint64_t number;
    uint64_t first;
    uint64_t count;
    bool is_done;
    // What is not yet entered.
    GArray *bills;
    ExecPostponed postponed;
} ExecBatch;

typedef struct {
    const ExecLaunch *launch;
    const ExecObserver *observers;
    ExecSite first_site;
    uint32_t workers;

    GMutex lock; // guards these
    GCond moved;
    ExecBatch *batches; // a ring
    uint32_t batch_count;
    uint64_t handed_out; // batches
    uint64_t entered;
    uint64_t next_place;
    uint64_t batch_blocks;
    bool is_closed; // the launch has stopped early

    // These go with the turn.
    ExecOutcome outcome;
    uint64_t spent;
    uint64_t last_report;
} ExecLedger;

void exec_ledger_init(ExecLedger *ledger, const ExecLaunch *launch, const ExecObserver *observers,
                      ExecSite first_site, uint32_t workers);
void exec_ledger_clear(ExecLedger *ledger);

// NULL once there are no more blocks to run. Says whether the batch has the turn from its start.
ExecBatch *exec_ledger_take(ExecLedger *ledger, bool *has_turn);

// Gives a batch back, with a measure of the work that it was.
void exec_ledger_return(ExecLedger *ledger, ExecBatch *batch, uint64_t work);

// Waits for the batch's turn, and enters what it has done so far. False if the launch has stopped.
bool exec_ledger_wait(ExecLedger *ledger, ExecBatch *batch);

bool exec_ledger_is_closed(ExecLedger *ledger);

// The rest are for whoever has the turn.

// Whether the budget covers this much more.
bool exec_ledger_covers(const ExecLedger *ledger, uint64_t cost);

// Ends the launch with the outcome of the next block, which counts from that block's start.
void exec_ledger_close(ExecLedger *ledger, const ExecOutcome *outcome, uint64_t cost);
