// What the simulator does about a real GPU that is not the simulated card.
#include "build/recipe.h"
#include "grade/judge/sim_trials.h"
#include "grade/stages.h"

static bool has_other_architecture(const Grading *grading)
{
    return architecture_number(grading->gpu.model.architecture) !=
           architecture_number(grading->request->policy.card->architecture);
}

static bool branches_may_differ(const Grading *grading)
{
    // On one card, the plain architecture lacks only the macros of the "a".
    const char *macros = has_other_architecture(grading) ? "__CUDA_ARCH" : "__CUDA_ARCH_[A-Z]";
    return !g_str_equal(grading->gpu.model.architecture,
                        grading->request->policy.card->architecture) &&
           sources_match(grading->result->sources, macros);
}

void grade_own_branches(Grading *grading, uint64_t budget)
{
    gpu_confirm(grading->request->workspace, &grading->gpu);
    if (!grading->gpu.works || !branches_may_differ(grading))
        return;
    GradeRequest request = *grading->request;
    request.policy.card = &grading->gpu.model;
    g_auto(Evidence) seen = evidence_empty();
    g_autoptr(GError) error = NULL;
    g_autoptr(Build) build = submission_build(&request, grading->cases, grading->result->sources,
                                              false, seen.findings, &error);
    // The GPU's own build meets the same refusal, and explains it.
    if (build == NULL && error == NULL)
        return;
    if (build == NULL) {
        evidence_set_fault(grading->evidence, "%s", error->message);
        return;
    }
    Profiles profiles = simulate_trials(&request, &grading->cases->lists, build,
                                        grading->result->seed, budget, &seen);
    profiles_clear(&profiles);
    const char *architecture = request.policy.card->architecture;
    if (evidence_shows_failure(&seen))
        result_add_note(grading->result,
                        "This shows only in the code for your GPU's architecture, %s, which takes "
                        "other branches of `__CUDA_ARCH__` than the %s.",
                        architecture, grading->request->policy.card->name);
    if (evidence_shows_failure(&seen) || !findings_have(seen.findings, FINDING_UNSUPPORTED))
        evidence_absorb(grading->evidence, &seen);
    else
        result_add_note(grading->result,
                        "Not checked on the simulator, which cannot run them: the branches of "
                        "`__CUDA_ARCH__` for your GPU's architecture, %s.",
                        architecture);
}

static bool own_card_may_allow(const Grading *grading)
{
    const CardModel *own = &grading->gpu.model;
    const CardModel *card = grading->request->policy.card;
    const GPtrArray *findings = grading->evidence->findings;
    if (findings_have(findings, FINDING_COMPILE_ERROR))
        return architecture_number(own->architecture) > architecture_number(card->architecture) ||
               branches_may_differ(grading);
    return (findings_have(findings, FINDING_LAUNCH_ERROR) ||
            findings_have(findings, FINDING_API_ERROR)) &&
           (has_other_architecture(grading) || own->multiprocessors > card->multiprocessors ||
            own->memory_megabytes > card->memory_megabytes);
}

static void forget_counts(Result *result)
{
    g_clear_pointer(&result->counted_example, g_free);
    g_ptr_array_set_size(result->kernels, 0);
    g_ptr_array_set_size(result->lines, 0);
    g_array_set_size(result->textbook_counts, 0);
}

void grade_on_simulated_cards(Grading *grading)
{
    grade_on_simulator(grading);
    gpu_confirm(grading->request->workspace, &grading->gpu);
    if (!grading->gpu.works || !own_card_may_allow(grading))
        return;
    const GradeRequest *asked = grading->request;
    GradeRequest request = *asked;
    request.policy.card = &grading->gpu.model;
    Evidence first = *grading->evidence;
    *grading->evidence = evidence_empty();
    forget_counts(grading->result);
    grading->request = &request;
    grade_on_simulator(grading);
    grading->request = asked;

    if (findings_have(grading->evidence->findings, FINDING_COMPILE_ERROR)) {
        evidence_clear(grading->evidence);
        *grading->evidence = first;
        return;
    }
    if (grading_may_go_on(grading)) {
        result_add_note(grading->result,
                        "Simulated with your GPU's limits, since on the %s %s. `--backend sim` "
                        "shows that.",
                        asked->policy.card->name,
                        ((const Finding *)first.findings->pdata[0])->message);
    }
    evidence_clear(&first);
}
