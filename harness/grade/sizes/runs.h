// Runs large trials in the three ways, and keeps count of what they cost.
//
// Costs are worked out from counts and never read from a clock, so the same trials run everywhere.
// Their unit is about a millisecond on two cores.
#pragma once

#include "grade/judge/sim_trials.h"

typedef struct {
    double instructions; // of a warp
    double steps;        // launches and copies
} Rate;                  // for each unit of trial_work

typedef struct {
    Evidence *evidence;
    Judge checked, unchecked, sampler;
    Rate usual_rate;
    bool is_reversed;    // the order in which blocks run
    double allowance;    // what is left
    uint64_t held_bytes; // the most memory that a trial has had so far
    GArray *passed;      // of Trial: those that ran in full
} Runs;

// `spec` is that of the small trials.
Runs runs_begin(const SessionSpec *spec, const Cases *cases, const Profiles *profiles,
                Evidence *evidence, uint64_t seed);
void runs_clear(Runs *runs);

// False once something has failed.
bool runs_may_go_on(const Runs *runs);

// The memory that it takes in full.
uint64_t trial_footprint(const Trial *trial);

double runs_cost(const Runs *runs, const Trial *trial, Rate rate, SimDepth depth);

// Counts the cost of getting this much memory now, so that no later trial need pay it.
void runs_hold(Runs *runs, uint64_t bytes);

void runs_pay_for_steps(Runs *runs, uint64_t steps);

// Runs it on real data, checked or unchecked, with `rate` as a guess that it then corrects. False
// if it failed, or had to be given up.
bool runs_in_full(Runs *runs, Trial trial, SimDepth depth, Rate *rate);

// Runs a sample of its blocks. Returns whether they fell short of the end of some array.
bool runs_sample(Runs *runs, Trial trial);

// Judges its launches and calls, with no kernel run. That takes no addresses for device memory.
void runs_record(Runs *runs, Trial trial);

// Finds where the output came from, for calls that showed the host what no small one did.
void runs_settle_doubts(Runs *runs);

// The largest of this function's that has passed in full. NULL if none has.
const Trial *runs_largest_passed(const Runs *runs, const Function *function);
