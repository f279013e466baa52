// The tasks of a launch, and which waits cover them.
#pragma once

#include "sim/check/async/state.h"

// Returns one that has only its number, queue, start and block.
Task *tasks_add(Async *async, const ExecThreads *by, ExecQueue queue);
const Task *tasks_begin(Async *async, const ExecTask *event);

// NULL for none, and for one so old that it is taken to be done.
Task *tasks_find(const Async *async, Claim claim);

void tasks_commit(Async *async, const ExecThreads *threads, ExecQueue queue);
void tasks_wait(Async *async, const ExecThreads *threads, ExecQueue queue, uint32_t groups_left);
void tasks_attach_copies(Async *async, const ExecThreads *threads, Milestone phase);

// This phase has ended without its copies, so only the next could cover them.
void tasks_postpone(Async *async, Milestone phase);

// Whether a thread of the running block knows that the task has written, or else read. `region` is
// one that it uses.
bool tasks_is_done(const Async *async, Claim claim, bool writes, const ExecRegion *region,
                   uint32_t thread);

// How far a task's own thread has got with it.
typedef struct {
    uint32_t commits; // since it began
    Stamp wait;       // for a cp.async: the first that covered it, or 0
    bool is_attached;
} Progress;

// `block` is the task's, which must not have ended.
Progress tasks_progress(const Async *async, Claim claim, const AsyncBlock *block);
