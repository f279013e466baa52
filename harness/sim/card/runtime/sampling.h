// Runs a few blocks of each launch over memory that nothing has filled, so that any size is cheap.
//
// What a kernel reads there counts as undefined. Once such a value picks an address or a branch,
// the launch may be doing what it never would on real data, and nothing more is held against it.
#pragma once

#include "sim/card.h"
#include "sim/card/memory/allocation.h"
#include "sim/check/log.h"

typedef struct Sampling Sampling;

// The blocks are those at the ends of a grid, or else typical ones from inside it.
Sampling *sampling_create(FindingLog *log, bool is_typical);
void sampling_destroy(Sampling *sampling);
void sampling_begin_call(Sampling *sampling);

// Chooses the launch's blocks and its budget. False if it is not to run at all.
bool sampling_begin_launch(Sampling *sampling, ExecLaunch *launch);
// How many blocks each one of that launch stands for in the counts.
uint64_t sampling_weight(const Sampling *sampling);
ExecObserver sampling_observer(Sampling *sampling);
// Returns whether what the launch did can be believed.
bool sampling_end_launch(Sampling *sampling, const ExecOutcome *outcome);

// Forgets what a launch wrote, since the blocks that did not run would have had their part in it.
void sampling_forget(Sampling *sampling, const Allocation *allocation, const GArray *ranges);

// A copy has used the allocation's bytes up to `end`.
void sampling_note_copy(Sampling *sampling, const Allocation *allocation, uint64_t end);
// The call should have used this output to its end. The grader's inputs need no such word.
void sampling_expect_whole(Sampling *sampling, const ExecRegion *region);
// The host has been given a made-up result, and may act on it.
void sampling_mislead_host(Sampling *sampling);

SimSample sampling_result(const Sampling *sampling);
