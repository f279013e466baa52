// Everything that the simulator does with one program.
#include "grade/judge/sim_trials.h"

#include "grade/judge/origins.h"
#include "grade/judge/run_cases.h"
#include "grade/judge/sim_experiment.h"
#include "grade/judge/sim_failures.h"
#include "grade/run/sim_card.h"

// Counts may depend on the data, and must be the same on every machine.
enum { COUNTED_SEED = 1 };

void profiles_clear(Profiles *profiles)
{
    g_clear_pointer(&profiles->counted, profile_destroy);
    g_clear_pointer(&profiles->probe, profile_destroy);
}

static bool is_sound_so_far(const Judge *judge)
{
    const Evidence *evidence = judge->evidence;
    return !judge->has_stopped && !evidence_shows_failure(evidence) && !evidence->unfinished &&
           evidence->grader_fault == NULL &&
           !findings_have(evidence->findings, FINDING_UNSUPPORTED);
}

// With no kernel run, host code that reads a result back sees nonsense, and what it then does is
// not its fault. A launch's shape, or a failed call, is.
static Profile *try_shapes(const Judge *model, Trial trial)
{
    const uint64_t large_card_bytes = (uint64_t)64 << 30;
    g_auto(Evidence) seen = evidence_empty();
    g_auto(Judge) judge = {.spec = model->spec, .evidence = &seen};
    judge.spec.depth = SIM_DEPTH_SHAPES;
    judge.spec.is_full_size = true;
    judge.spec.memory_bytes = large_card_bytes;
    Profile *profile = judge_shapes(&judge, trial);

    bool is_blamed = false;
    while (seen.findings->len > 0) {
        Finding *finding = g_ptr_array_steal_index(seen.findings, 0);
        const bool is_certain = finding->site_count > 0 && (finding->kind == FINDING_LAUNCH_ERROR ||
                                                            finding->kind == FINDING_API_ERROR);
        is_blamed |= is_certain;
        if (is_certain)
            evidence_add(model->evidence, finding);
        else
            finding_destroy(finding);
    }
    // The largest sizes are a check like any other: if the machine prevents it, nothing passes.
    g_autofree char *shortage = profile == NULL && !is_blamed ? scratch_shortage() : NULL;
    if (seen.grader_fault != NULL || (shortage != NULL && seen.unfinished == NULL)) {
        evidence_set_fault(model->evidence, "the largest sizes could not be checked, because %s",
                           shortage != NULL ? shortage : seen.grader_fault);
        return NULL;
    }
    g_autofree char *example = trial_describe(&trial);
    const Workload workload = workload_describe(trial);
    Finding *missing = origins_judge_call(model->spec.origins, &workload, profile, false);
    if (missing != NULL)
        evidence_add(model->evidence, missing);
    if (seen.unfinished != NULL)
        model->evidence->unfinished = seen.unfinished;
    else if (profile == NULL && !is_blamed)
        g_ptr_array_add(model->evidence->notes,
                        g_strdup_printf("Not checked: the launches of `%s` with %s, since it does "
                                        "not finish unless its kernels run.",
                                        trial.function->name, example));
    return profile;
}

Profiles simulate_trials(const GradeRequest *request, const ChapterCases *cases, const Build *build,
                         uint64_t seed, uint64_t budget, Evidence *evidence)
{
    g_auto(Origins) origins = origins_create(request->exercise->settings, &request->policy);
    g_auto(Judge) judge = {
        .spec = {.build = build,
                 .origins = &origins,
                 .sandbox = request->sandbox,
                 .caps = request_caps(request),
                 .seconds = request->policy.call_seconds,
                 .hooks = &simulated_card,
                 .memory_bytes = (uint64_t)request->policy.card_megabytes << 20,
                 .budget = budget},
        .evidence = evidence,
        .seed = seed,
    };
    Profiles profiles = {0};
    cases_run(&judge, cases->small);
    if (is_sound_so_far(&judge) && cases->counted.function != NULL) {
        judge.seed = COUNTED_SEED;
        judge_trial(&judge, cases->counted, 1, &profiles.counted);
        judge.seed = seed;
    }
    judge_clear(&judge);

    // Also after a failure: the optimiser may have hidden its cause.
    judge.spec.unoptimised = true;
    if (evidence->unfinished == NULL && !findings_have(evidence->findings, FINDING_UNSUPPORTED))
        cases_run(&judge, cases->unoptimised);
    judge.spec.unoptimised = false;

    if (is_sound_so_far(&judge))
        experiment_settle_doubts(&judge);
    if (is_sound_so_far(&judge) && cases->probe.function != NULL)
        profiles.probe = try_shapes(&judge, cases->probe);
    for (size_t i = 0; i < cases->extremes.count && is_sound_so_far(&judge); i++)
        profile_destroy(try_shapes(&judge, cases->extremes.trials[i]));
    if (is_sound_so_far(&judge))
        simulate_failures(&judge, cases->failing);
    return profiles;
}
