// Makes trials of other sizes than those in the table, within what the table shows to be allowed.
#pragma once

#include "grade/contract/workload.h"

// How one function's sizes may change. Only its lengths do: a radius or a kind of data stays.
typedef struct {
    bool is_length[MAX_SIZES];
    bool is_power_of_two[MAX_SIZES]; // in every row
    int64_t step[MAX_SIZES];         // divides it in every row
} Ruler;

// With an empty table, nothing may change.
Ruler ruler_for(TrialList table, const Function *function);

// 0 if it has no length.
int64_t ruler_longest(const Ruler *ruler, const Trial *trial);

// How many times its longest side is the shortest that scales with it.
int64_t ruler_aspect(const Ruler *ruler, const Trial *trial);

typedef enum {
    GRAIN_RAGGED,  // odd, so that code for a tail always runs
    GRAIN_ALIGNED, // a multiple of ALIGNED_LENGTH, so that it never does
} Grain;

enum { ALIGNED_LENGTH = 256 };

// A trial of the same proportions as `model` and no larger, whose longest side is about `longest`.
Trial ruler_scale(const Ruler *ruler, Trial model, int64_t longest, Grain grain);

// Halves its longest sides, which stay as ragged as they were. False if they are too short.
bool ruler_halve(const Ruler *ruler, Trial *trial);

// Of its inputs and outputs.
uint64_t trial_bytes(const Trial *trial);

// What its running time goes with: its bytes, and its arithmetic if the exercise gives that.
double trial_work(const Trial *trial);

// For a GArray of Trial, or of anything that starts with one.
int trial_compare_work(const void *left, const void *right);
