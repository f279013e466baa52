// The GPU's stage: large inputs, then speed. On a machine with room for it, all but the timing is
// done in the background while the simulator works.
#include "base/dense.h"
#include "base/errands.h"
#include "base/memory.h"
#include "build/recipe.h"
#include "grade/judge/run_cases.h"
#include "grade/speed/speed.h"
#include "grade/stages.h"

#include <stdatomic.h>

// While there are errands, all but the first three fields are theirs.
struct GpuStage {
    bool works_ahead;
    bool has_begun_trials;
    atomic_bool is_called_off;

    const GradeRequest *request;
    const Cases *cases;
    GPtrArray *sources;
    uint64_t seed;
    Gpu gpu;
    Errands *errands;
    Speed *speed;
    Build *build;
    GPtrArray *refusal; // of Finding, if it does not build
    GError *error;
    Evidence evidence; // counts only if the simulator finds no fault
};

static bool is_a_table(CaseList cases)
{
    for (size_t i = 0; i < cases.count; i++)
        if (cases.tests[i].test_func != NULL)
            return false;
    return true;
}

// A sandbox's caller runs many graders at once. CMocka, which cases of release 1.0's form need,
// cannot run on two threads.
static bool can_work_ahead(const Grading *grading)
{
    enum { LEAST_CORES = 4 };
    const uint64_t least_bytes = (uint64_t)8 << 30;
    return grading->request->sandbox == NULL && is_a_table(grading->cases->lists.small) &&
           is_a_table(grading->cases->lists.large) && g_get_num_processors() >= LEAST_CORES &&
           memory_free_bytes("/") >= least_bytes;
}

static void build_submission(void *data)
{
    GpuStage *stage = data;
    stage->build = submission_build(stage->request, stage->cases, stage->sources, true,
                                    stage->refusal, &stage->error);
}

GpuStage *gpu_stage_create(const Grading *grading)
{
    if (!grading->gpu.works || !grading_may_go_on(grading))
        return NULL;
    const bool works_ahead = can_work_ahead(grading);
    GpuStage *stage = g_new(GpuStage, 1);
    *stage = (GpuStage){.works_ahead = works_ahead,
                        .request = grading->request,
                        .cases = grading->cases,
                        .sources = grading->result->sources,
                        .seed = grading->result->seed,
                        .errands = errands_create(works_ahead),
                        .speed = speed_create(grading, works_ahead),
                        .refusal = g_ptr_array_new_with_free_func((GDestroyNotify)finding_destroy),
                        .evidence = evidence_empty()};
    errands_add(stage->errands, build_submission, stage);
    return stage;
}

void gpu_stage_destroy(GpuStage *stage)
{
    if (stage == NULL)
        return;
    stage->is_called_off = true;
    errands_cancel(stage->errands);
    speed_destroy(stage->speed);
    errands_destroy(stage->errands);
    build_destroy(stage->build);
    g_ptr_array_unref(stage->refusal);
    g_clear_error(&stage->error);
    evidence_clear(&stage->evidence);
    g_free(stage);
}

static void run_cases(GpuStage *stage, Judge *judge, CaseList cases, unsigned calls)
{
    if (!is_a_table(cases)) {
        cases_run(judge, cases);
        return;
    }
    for (size_t i = 0; i < cases.count && !stage->is_called_off; i++)
        judge_trial(judge, *(const Trial *)cases.tests[i].initial_state, calls, NULL);
}

static void run_trials(void *data)
{
    GpuStage *stage = data;
    if (stage->build == NULL)
        return;
    g_auto(Judge) judge =
        judge_for_gpu(stage->request, stage->build, &stage->gpu, stage->seed, &stage->evidence);
    dense_begin_keeping();
    // The small ones again too: they take no time here, and the card's arithmetic is the real one.
    run_cases(stage, &judge, stage->cases->lists.small, 2);
    // Once each: the timing repeats a large call, and checks a later one.
    if (evidence_is_open(&stage->evidence))
        run_cases(stage, &judge, stage->cases->lists.large, 1);
    if (evidence_is_open(&stage->evidence) && !stage->is_called_off)
        speed_enter(stage->speed, &judge);
    dense_end_keeping();
}

void gpu_stage_begin_trials(Grading *grading)
{
    GpuStage *stage = grading->gpu_stage;
    gpu_confirm(grading->request->workspace, &grading->gpu);
    if (stage == NULL || stage->has_begun_trials || !grading->gpu.works)
        return;
    stage->has_begun_trials = true;
    stage->gpu = grading->gpu;
    speed_use_card(stage->speed, &stage->gpu);
    errands_add(stage->errands, run_trials, stage);
}

// The card runs what the simulator could not, but sees much less of it.
static void take_over_from_simulator(Grading *grading)
{
    GPtrArray *findings = grading->evidence->findings;
    while (findings->len > 0) {
        result_add_note(grading->result, "Run on the GPU alone: %s.",
                        ((const Finding *)findings->pdata[0])->message);
        g_ptr_array_remove_index(findings, 0);
    }
    result_add_note(grading->result,
                    "Not checked, as they take the simulator: races, reads out of bounds, "
                    "uninitialised memory, leaks, and that the output comes from a kernel.");
    grading_leave_unchecked(grading, PART_TECHNIQUE, "it takes the simulator");
}

// Code that the simulator saw finish, and already called slow, is only slow when a large input
// outlasts the clock.
static void excuse_timeout(GPtrArray *findings)
{
    for (guint i = 1; i < findings->len; i++) {
        Finding *finding = findings->pdata[i];
        if (finding->kind == FINDING_TIMEOUT &&
            finding_kind_is_slow(((const Finding *)findings->pdata[0])->kind)) {
            finding->kind = FINDING_TOO_SLOW;
            g_clear_pointer(&finding->pattern, g_free);
        }
    }
}

// The simulator has built it, so all that differs is the architecture. A mistake in a branch that
// only this GPU takes is still a mistake.
static bool needs_newer_card(const Grading *grading, const GPtrArray *refusal)
{
    const char *words = ((const Finding *)refusal->pdata[0])->tool_output;
    return grading->was_simulated &&
           !architecture_runs(grading->gpu.model.architecture,
                              grading->request->policy.card->architecture) &&
           (!sources_match(grading->result->sources, "__CUDA_ARCH") ||
            g_regex_match_simple(
                "#error|static assert|\\.target|identifier \"__\\w+\" is undefined|"
                "no instance of overloaded function \"atomic",
                words != NULL ? words : "", 0, 0));
}

static void explain_missing_build(Grading *grading, GpuStage *stage)
{
    if (stage->error != NULL) {
        evidence_set_fault(grading->evidence, "%s", stage->error->message);
    } else if (needs_newer_card(grading, stage->refusal)) {
        g_autofree char *why =
            g_strdup_printf("the code needs a newer GPU than this one, whose architecture is %s",
                            grading->gpu.model.architecture);
        grading_leave_unchecked(grading, PART_SPEED, why);
        g_free(grading->result->backend);
        grading->result->backend = g_strdup("sim");
    } else {
        grading_take_refusal(grading, stage->refusal, true);
    }
}

void grade_on_gpu(Grading *grading)
{
    GpuStage *stage = grading->gpu_stage;
    gpu_stage_begin_trials(grading);
    if (stage == NULL || !stage->has_begun_trials)
        return;
    if (!grading->was_simulated)
        take_over_from_simulator(grading);
    errands_wait(stage->errands);
    if (stage->build == NULL) {
        explain_missing_build(grading, stage);
        return;
    }
    grading_take_warnings(grading, stage->build);
    evidence_absorb(grading->evidence, &stage->evidence);
    if (grading_may_go_on(grading))
        speed_judge(stage->speed, grading);
    // What the code has printed is read as it ends.
    speed_destroy(g_steal_pointer(&stage->speed));
    evidence_absorb(grading->evidence, &stage->evidence);
    excuse_timeout(grading->evidence->findings);
}
