// One grade in progress: the state that its stages share.
#pragma once

#include "grade/judge/evidence.h"
#include "grade/run/gpu.h"
#include "grade/run/submission.h"

typedef struct GpuStage GpuStage;

typedef struct {
    const GradeRequest *request;
    const Cases *cases;
    Result *result;
    Evidence *evidence;
    GPtrArray *warnings;      // of Warning: nvcc's, from the first build
    GpuStage *gpu_stage;      // NULL where there is no GPU
    Gpu gpu;                  // works only on the `gpu` back end
    bool was_simulated;       // the simulator ran the small cases to their end
    bool was_short_of_memory; // so that a large trial was left out, or made smaller
} Grading;

// True while nothing has settled the verdict as `fail`, `todo` or `error`.
bool grading_may_go_on(const Grading *grading);

// Builds the submission for the simulator. NULL, with the evidence added to, if that fails.
Build *grading_build(Grading *grading);

// For a build that was made some other way: what the compiler refused, or what it warned of.
void grading_take_refusal(Grading *grading, GPtrArray *findings, bool for_gpu);
void grading_take_warnings(Grading *grading, Build *build);

void grading_leave_unchecked(Grading *grading, PartKind part, const char *why);
