// Grading is a list of stages, which share this state.
#pragma once

#include "grade/cases.h"
#include "grade/gpu.h"
#include "grade/grade.h"

typedef struct {
    const GradeRequest *request;
    const ChapterCases *cases;
    Result *result;
    Evidence *evidence;
    Gpu gpu;            // works only on the `gpu` back end
    bool was_simulated; // the simulator ran the small cases to their end
} Grading;

// Correctness and safety on small inputs, then technique.
void grade_on_simulator(Grading *grading);

// Small and large inputs, then speed.
void grade_on_gpu(Grading *grading);

// True while nothing has settled the verdict as `fail`, `todo` or `error`.
bool grading_may_go_on(const Grading *grading);

// Builds the submission. NULL, with the evidence added to, if that fails.
Build *grading_build(Grading *grading, bool for_gpu);

void grading_leave_unchecked(Grading *grading, PartKind part, const char *why);
