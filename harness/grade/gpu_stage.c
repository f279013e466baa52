// The GPU's stage: large inputs, then speed.
#include "grade/judge/run_cases.h"
#include "grade/speed/contest.h"
#include "grade/speed/speed.h"
#include "grade/stages.h"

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

void grade_on_gpu(Grading *grading)
{
    if (!grading->gpu.works)
        return;
    if (!grading->was_simulated)
        take_over_from_simulator(grading);
    g_autoptr(Build) build = grading_build(grading, true);
    if (build == NULL)
        return;
    g_auto(Judge) judge = judge_for_gpu(grading->request, build, &grading->gpu,
                                        grading->result->seed, grading->evidence);
    // The small ones again too: they take no time here, and the card's arithmetic is the real one.
    cases_run(&judge, grading->cases->lists.small);
    if (grading_may_go_on(grading))
        cases_run(&judge, grading->cases->lists.large);
    judge_clear(&judge);
    if (grading_may_go_on(grading))
        speed_judge(grading, build);
    excuse_timeout(grading->evidence->findings);
}
