// The simulator's stage: correctness and safety on small inputs, technique, and large inputs.
#include "grade/grade.h"
#include "grade/run/sim_card.h"
#include "grade/sizes/sizes.h"
#include "grade/stages.h"
#include "grade/technique/technique.h"

// So generous that code which is only slow, such as one thread doing everything, comes out `slow`.
enum { BUDGET_TIMES_TEXTBOOK = 50, LEAST_BUDGET = 30 * 1000 * 1000 };

static bool is_the_textbook(const Grading *grading)
{
    g_autofree char *path =
        exercise_solution_path(grading->request->exercise, SOLUTION_TEXTBOOK, 0);
    return g_strcmp0(((const Source *)grading->result->sources->pdata[0])->path, path) == 0;
}

void grade_on_simulator(Grading *grading)
{
    const GradeRequest *request = grading->request;
    const ChapterCases *cases = &grading->cases->lists;
    Result *result = grading->result;
    g_autoptr(Build) build = grading_build(grading);
    if (build == NULL)
        return;
    g_autoptr(GError) error = NULL;
    TextbookCounts textbook = {0};
    const bool is_counted = textbook_counts_load(request, grading->cases, &textbook, &error);
    const uint64_t budget = MAX(LEAST_BUDGET, BUDGET_TIMES_TEXTBOOK * textbook.heaviest_call);
    g_auto(Profiles) profiles =
        simulate_trials(request, cases, build, result->seed, budget, grading->evidence);
    grading->was_simulated = !findings_have(grading->evidence->findings, FINDING_UNSUPPORTED);
    // A textbook that fails is graded like any other code, so that its author gets the findings. An
    // exercise that only a GPU can run needs no counts.
    if (!is_counted && grading->was_simulated &&
        (grading_may_go_on(grading) || !is_the_textbook(grading))) {
        evidence_clear(grading->evidence);
        *grading->evidence = evidence_empty();
        evidence_set_fault(grading->evidence, "%s", error->message);
        return;
    }
    if (grading_may_go_on(grading) && grading->was_simulated)
        grade_own_branches(grading, budget);
    if (grading_may_go_on(grading))
        gpu_stage_begin_trials(grading);
    if (profiles.counted != NULL) {
        result->counted_example = trial_describe(&cases->counted);
        result_add_profile(result, profiles.counted);
        counts_append_all(result->textbook_counts, &textbook.counted);
    }
    if (profiles.counted != NULL && evidence_is_open(grading->evidence))
        technique_judge(grading, build, &profiles, &textbook);
    if (!evidence_is_open(grading->evidence))
        return;
    const GPtrArray *findings = grading->evidence->findings;
    if (request->on_small_result != NULL)
        request->on_small_result(findings->len > 0 ? findings->pdata[0] : NULL);
    sizes_judge(grading, build, &profiles);
    grading->was_simulated = !findings_have(findings, FINDING_UNSUPPORTED);
}

bool grade_record_textbook(const Workspace *workspace, const Exercise *exercise,
                           const CardModel *card, const char *path, GError **error)
{
    const GradeRequest request = {
        .workspace = workspace, .exercise = exercise, .policy.card = card};
    g_autoptr(Cases) cases = cases_load(workspace, exercise, error);
    TextbookCounts counts;
    return cases != NULL && textbook_counts_load(&request, cases, &counts, error) &&
           textbook_counts_save(&counts, card, path, error);
}
