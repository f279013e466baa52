// While blocks run ahead of their turn on other cores, their atomic updates of global memory are
// only noted. Made later, in the order of the blocks, they give what one core would have.
#pragma once

#include "sim/exec/state/run.h"

typedef struct {
    uint8_t *where;
    uint64_t operand;
} ExecUpdate;

// The updates that one warp instruction made.
typedef struct {
    const PtxInstruction *instruction;
    uint32_t count;
} ExecUpdateGroup;

enum { EXEC_POSTPONED_REGIONS = 16 };

// All zeros at first.
struct ExecPostponed {
    ExecUpdate *updates;
    ExecUpdateGroup *groups;
    size_t update_count;
    size_t group_count;
    size_t capacity; // of each
    // These are out of date, so any other use of them has to wait for the turn.
    const ExecRegion *regions[EXEC_POSTPONED_REGIONS];
    size_t region_count;
};

// Adds a group for the running instruction, and returns the places for its lanes' updates. NULL if
// no more can be kept.
ExecUpdate *exec_postpone(ExecRun *run, const ExecRegion *region);

bool exec_is_out_of_date(const ExecPostponed *postponed, const ExecRegion *region);
void exec_postponed_free(ExecPostponed *postponed);
