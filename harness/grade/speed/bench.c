// Times an exercise's solutions beside its peer and a copy.
#include "grade/speed/bench.h"

#include "grade/run/submission.h"
#include "grade/speed/contest.h"

enum { TEXTBOOK, TUNED, PEER, CONTESTANTS };
enum { CALLS_A_TURN = 11, BENCH_SEED = 1 };

typedef struct {
    const Exercise *exercise;
    const Gpu *gpu;
    char *peer;
    bool peer_is_a_limit;
    Contestant contestants[CONTESTANTS];
    size_t count;
} Field;

static bool time_trial(Field *field, Workload *workload, Bench *bench)
{
    Contestant *contestants = field->contestants;
    workload_fill(workload, &(Random){BENCH_SEED});
    if (!contest_run(contestants, field->count, workload, field->gpu, CALLS_A_TURN))
        return false;
    const Trial *trial = &workload->trial;
    BenchRow row = {
        .exercise = g_strdup(field->exercise->name),
        .example = trial_describe(trial),
        .peer = g_strdup(field->peer),
        .bytes =
            (double)(workload_bytes(workload, ROLE_INPUT) + workload_bytes(workload, ROLE_OUTPUT)),
        .flops = trial->function->flops != NULL ? trial->function->flops(trial->sizes) : 0,
        .textbook_ms = contestants[TEXTBOOK].milliseconds,
        .tuned_ms = contestants[TUNED].milliseconds,
        .peer_ms = contestants[PEER].milliseconds,
    };
    row.peer_is_the_limit = field->peer_is_a_limit || row.flops > 0;
    if (!row.peer_is_the_limit)
        row.copy_ms = contest_time_copy(&contestants[TEXTBOOK], workload, (size_t)2 * CALLS_A_TURN);
    g_array_append_val(bench->rows, row);
    return true;
}

static bool time_trials(Field *field, TrialList trials, Bench *bench, GPtrArray *notes)
{
    for (size_t i = 0; i < trials.count; i++) {
        g_auto(Workload) workload = workload_describe(trials.trials[i]);
        g_autofree char *example = trial_describe(&workload.trial);
        if (workload_device_bytes(&workload) > field->gpu->free_bytes / 2) {
            g_ptr_array_add(
                notes, g_strdup_printf("not timed: %s needs over half the free memory", example));
            continue;
        }
        if (!time_trial(field, &workload, bench))
            return false;
        for (size_t j = 0; j < field->count; j++)
            if (!field->contestants[j].is_steady)
                g_ptr_array_add(notes, g_strdup_printf("noisy timings with %s", example));
    }
    return true;
}

static void report_failure(Evidence *evidence, GError **error)
{
    g_autoptr(Result) result = result_create(NULL, NULL, NULL, BENCH_SEED);
    evidence_conclude(evidence, result);
    const Finding *first = result->findings->len > 0 ? result->findings->pdata[0] : NULL;
    g_set_error(error, WORKBOOK_ERROR, 0, "a solution or the peer failed: %s. %s",
                first != NULL ? first->message : result->reason,
                first != NULL && first->detail != NULL ? first->detail : "");
}

bool bench_exercise(const Workspace *workspace, const Exercise *exercise, const Gpu *gpu,
                    Bench *bench, GPtrArray *notes, GError **error)
{
    g_autoptr(Cases) cases = cases_load(workspace, exercise, error);
    if (cases == NULL || cases->lists.bench.count == 0)
        return cases != NULL;
    const GradeRequest request = {
        .workspace = workspace, .exercise = exercise, .policy = policy_default()};
    g_autoptr(Build) textbook = solution_build(&request, cases, SOLUTION_TEXTBOOK, true, error);
    g_autoptr(Build) tuned =
        textbook ? solution_build(&request, cases, SOLUTION_TUNED, true, error) : NULL;
    if (tuned == NULL)
        return false;
    g_autofree char *peer_name = settings_text(exercise->settings, "bench", "peer");
    g_autoptr(GError) no_peer = NULL;
    g_autoptr(Build) peer =
        peer_name ? solution_build(&request, cases, SOLUTION_PEER, true, &no_peer) : NULL;
    if (no_peer != NULL) // its library need not be installed
        g_ptr_array_add(notes,
                        g_strdup_printf("%s was not timed: %s", peer_name, no_peer->message));

    g_auto(Evidence) evidence = evidence_empty();
    Field field = {
        .exercise = exercise,
        .gpu = gpu,
        .peer = peer_name,
        .peer_is_a_limit =
            g_key_file_get_boolean(exercise->settings->keys, "bench", "peer_is_a_limit", NULL),
        .count = peer != NULL ? CONTESTANTS : PEER,
    };
    const Build *builds[CONTESTANTS] = {textbook, tuned, peer};
    for (size_t i = 0; i < CONTESTANTS; i++)
        field.contestants[i] =
            (Contestant){.judge = judge_for_gpu(&request, builds[i], gpu, BENCH_SEED, &evidence),
                         .checked_turns = i == PEER && field.peer_is_a_limit ? 0 : 1};
    const bool is_done = time_trials(&field, cases->lists.bench, bench, notes);
    for (size_t i = 0; i < CONTESTANTS; i++)
        judge_clear(&field.contestants[i].judge);
    if (!is_done)
        report_failure(&evidence, error);
    return is_done;
}
