// Times several programs on one workload, taking turns on a real GPU.
#pragma once

#include "grade/judge/judge.h"
#include "grade/run/gpu.h"
#include "grade/run/request.h"

enum { TURNS = 2 };

typedef struct {
    Judge judge;
    unsigned checked_turns; // in how many of its two turns an output is checked
    // Filled by contest_run.
    double milliseconds; // the median
    double overhead_ms;  // by which the grader's clock exceeds the program's own
    bool is_steady;      // its two turns agree
} Contestant;

Judge judge_for_gpu(const GradeRequest *request, const Build *build, const Gpu *gpu, uint64_t seed,
                    Evidence *evidence);

// Each has two turns, in one order and then the reverse. A checked turn compares one of its timed
// calls with the filled `workload`. Returns false if any call failed; that judge's evidence says
// how.
bool contest_run(Contestant *contestants, size_t count, const Workload *workload, const Gpu *gpu,
                 size_t calls_a_turn);

// The time of a copy within the device that moves as many bytes as the workload's inputs and
// outputs together. 0 if there was no room for it.
double contest_time_copy(Contestant *host, const Workload *workload, size_t calls);
