// What an mbarrier passes from those who arrive to those who wait, and the rules of its phases.
#pragma once

#include "sim/check/async/state.h"

void mbarriers_start(Async *async);
void mbarriers_finish(Async *async);
void mbarriers_end_block(Async *async, const ExecBlock *block);
void mbarriers_note_signal(Async *async, const ExecSignal *signal);

// For a task that has an mbarrier.
void mbarriers_note_task(Async *async, const ExecTask *task);

// A thread's access has raced with a task that has one. If the thread did wait there, but for a
// phase that it had already seen end, this says so.
void mbarriers_blame_wait(Async *async, const Task *task, Stamp access);
