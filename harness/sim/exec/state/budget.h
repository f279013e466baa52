// Stops a launch that has used up its instructions, and finds out what it was doing by then.
#pragma once

#include "sim/exec/state/run.h"

// Call it once the count of instructions reaches `run->checkpoint`. Returns whether to go on.
bool exec_pass_checkpoint(ExecRun *run);

// Loops are watched for this many instructions before the budget ends.
enum { EXEC_LOOP_WATCH = 1 << 18 };

static inline bool exec_is_watching(const ExecRun *run)
{
    return run->outcome.warp_instructions + MIN(EXEC_LOOP_WATCH, run->budget / 2) >= run->budget;
}

// While watching: the running lanes go round a loop, by a branch of this rank.
void exec_watch_loop(ExecRun *run, uint32_t rank);

// Memory has a new value, or threads have exited.
static inline void exec_note_change(ExecRun *run)
{
    run->has_advanced = true;
    run->watch.has_seen_change |= exec_is_watching(run);
}
