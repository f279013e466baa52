// The simulator's stage: correctness and safety on small inputs, then technique.
#include "grade/simulated/card.h"
#include "grade/simulated/technique.h"

// So generous that code which is only slow, such as one thread doing everything, comes out `slow`.
enum { BUDGET_TIMES_TEXTBOOK = 50, LEAST_BUDGET = 30 * 1000 * 1000 };

void grade_on_simulator(Grading *grading)
{
    const GradeRequest *request = grading->request;
    const ChapterCases *cases = grading->cases;
    Result *result = grading->result;
    g_autoptr(Build) build = grading_build(grading, false);
    if (build == NULL)
        return;
    g_autoptr(GError) error = NULL;
    TextbookCounts textbook;
    if (!textbook_counts_load(request, cases, &textbook, &error)) {
        evidence_set_fault(grading->evidence, "%s", error->message);
        return;
    }
    const uint64_t budget = MAX(LEAST_BUDGET, BUDGET_TIMES_TEXTBOOK * textbook.heaviest_call);
    g_auto(Profiles) profiles =
        simulate_trials(request, cases, build, result->seed, budget, grading->evidence);
    grading->was_simulated = !findings_have(grading->evidence->findings, FINDING_UNSUPPORTED);
    if (profiles.counted == NULL)
        return;
    result->counted_example = trial_describe(&cases->counted);
    result_add_profile(result, profiles.counted);
    counts_append_all(result->textbook_counts, &textbook.counted);
    if (grading_may_go_on(grading) && grading->was_simulated)
        technique_judge(grading, build, &profiles, &textbook);
}
