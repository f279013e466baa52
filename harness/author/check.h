// An author's test of exercises: the data is valid, the stub is unfinished, the solutions pass, and
// the samples are graded as labelled. It needs no build, and stores nothing but the cache.
#pragma once

#include "author/remarks.h"
#include "course/exercises.h"
#include "course/policy.h"

typedef struct {
    const Workspace *workspace;
    const GPtrArray *exercises; // all that there are
    const Exercise *exercise;   // the one to check, or NULL for all
    Backend backend;            // BACKEND_SIM or BACKEND_GPU
    const CardModel *card;      // the simulated one
    uint64_t seeds;             // each program is graded with the seeds from 1 to this
    const char *only;           // grades only the programs whose names match it, such as "wrong_*"
    unsigned jobs;
} CheckRequest;

typedef struct {
    unsigned remarks[REMARK_KINDS];
    unsigned chosen, left_out; // programs, by `only`
} CheckTally;

// Prints its remarks as it goes. It fails only if it cannot start.
bool check_exercises(const CheckRequest *request, CheckTally *tally, GError **error);
