// A block's shared memory is there only from its start until its last thread exits.
#pragma once

#include "sim/check/async/state.h"

// The running lanes use a shared array, which may be another block's. If that is an arrival, the
// end of its `phase` shows that it has been made.
void exits_note_use(Async *async, const ExecThreads *by, const ExecRegion *region, Milestone phase);

void exits_note_task(Async *async, const ExecTask *event, const Task *task);
void exits_note_cluster_barrier(Async *async, const ExecSignal *signal);
void exits_end_block(Async *async, AsyncBlock *block);
