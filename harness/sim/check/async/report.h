// Words the races of asynchronous work.
#pragma once

#include "sim/check/async/state.h"

// One side of a race: a thread's access, or a task that it started.
typedef struct {
    Stamp stamp;
    bool writes;
    const Task *task; // or NULL
} Side;

typedef struct {
    const ExecRegion *region;
    uint64_t offset;
} Spot;

// "thread (1,0,0) of block (0,0,0)"
Phrase async_phrase_thread(const Async *async, Stamp stamp);

// A new race between these sites, the first of which is to blame; or NULL for a repeat.
SimFinding *async_add_race(const Async *async, const char *variety, ExecSite first,
                           ExecSite second);

// `later` comes while the claim's task may still be under way.
void async_report_unfinished(Async *async, Side later, Claim claim, bool task_writes, Spot spot);

// A task starts with nothing to put it after an access.
void async_report_overtaking(Async *async, Side task, Side access, Spot spot);

void async_report_unfenced(Async *async, Side task, Stamp write, Spot spot);
void async_report_early_use(Async *async, const ExecThreads *threads, ExecSite product);
