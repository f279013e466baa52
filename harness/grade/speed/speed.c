// Judges speed on a real GPU.
#include "grade/speed/speed.h"

#include "grade/run/submission.h"
#include "grade/speed/contest.h"

enum { TEXTBOOK, STUDENT, TUNED, CONTESTANTS };
enum { CALLS_A_TURN = 7, ATTEMPTS = 2 };

static Medal medal_for(const Settings *settings, double student_ms, double tuned_ms)
{
    Medal medal = MEDAL_GOLD;
    while (medal != MEDAL_NONE &&
           student_ms > settings_number(settings, "speed", medal_name(medal)) * tuned_ms)
        medal--;
    return medal;
}

// The child's clock is the finer one, but a student's code shares its process. The grader's own
// clock, less what the textbook shows a request to cost, bounds how far it can be believed.
static double believable_ms(const Contestant *student, const Contestant *textbook)
{
    const double slack_ms = 0.15;
    const double by_grader =
        student->milliseconds + student->overhead_ms - MAX(0, textbook->overhead_ms) - slack_ms;
    return by_grader > student->milliseconds ? by_grader + slack_ms : student->milliseconds;
}

static void draw_conclusion(Grading *grading, Contestant *contestants, const Workload *workload)
{
    Result *result = grading->result;
    const Timing timing = result->timing = (Timing){
        .device = g_strdup(grading->gpu.name),
        .student_ms = believable_ms(&contestants[STUDENT], &contestants[TEXTBOOK]),
        .textbook_ms = contestants[TEXTBOOK].milliseconds,
        .tuned_ms = contestants[TUNED].milliseconds,
        .copy_ms = contest_time_copy(&contestants[TEXTBOOK], workload, CALLS_A_TURN),
    };
    const Settings *settings = grading->request->exercise->settings;
    const double slowest_ms =
        settings_number(settings, "speed", "times_textbook") * timing.textbook_ms +
        settings_number(settings, "speed", "plus_ms");
    if (timing.student_ms > slowest_ms) {
        Finding *finding =
            finding_create(FINDING_TOO_SLOW, "`%s` is far slower than the textbook solution",
                           workload->trial.function->name);
        finding->example = trial_describe(&workload->trial);
        finding->detail = g_strdup_printf(
            "It takes %.3g ms. The textbook solution takes %.3g ms, so the limit is %.3g ms.",
            timing.student_ms, timing.textbook_ms, slowest_ms);
        evidence_add(grading->evidence, finding);
    } else if (grading->evidence->findings->len == 0) {
        result->medal = medal_for(settings, timing.student_ms, timing.tuned_ms);
    }
}

// Returns why speed could not be checked, or NULL.
static const char *compete(Grading *grading, Contestant *contestants, const Workload *workload)
{
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        if (!contest_run(contestants, CONTESTANTS, workload, &grading->gpu, CALLS_A_TURN))
            return grading_may_go_on(grading) ? "a solution could not run on this GPU" : NULL;
        if (contestants[STUDENT].is_steady && contestants[TEXTBOOK].is_steady &&
            contestants[TUNED].is_steady) {
            draw_conclusion(grading, contestants, workload);
            return NULL;
        }
    }
    return "the timings stayed noisy; is something else using the GPU?";
}

void speed_judge(Grading *grading, const Build *build)
{
    const GradeRequest *request = grading->request;
    if (grading->cases->lists.timed.function == NULL) {
        grading_leave_unchecked(grading, PART_SPEED, "this exercise is not timed");
        return;
    }
    g_autoptr(Build) textbook =
        solution_build(request, grading->cases, SOLUTION_TEXTBOOK, true, NULL);
    g_autoptr(Build) tuned = solution_build(request, grading->cases, SOLUTION_TUNED, true, NULL);
    if (textbook == NULL || tuned == NULL) {
        grading_leave_unchecked(grading, PART_SPEED,
                                "there is no solution here to time it against");
        return;
    }
    g_auto(Workload) workload = workload_describe(grading->cases->lists.timed);
    if (workload_device_bytes(&workload) > grading->gpu.free_bytes / 2) {
        grading_leave_unchecked(grading, PART_SPEED, "the GPU has too little free memory");
        return;
    }
    const uint64_t seed = grading->result->seed;
    workload_fill(&workload, &(Random){seed});

    g_auto(Evidence) ours = evidence_empty();
    const Gpu *gpu = &grading->gpu;
    Contestant contestants[CONTESTANTS] = {
        [TEXTBOOK] = {.judge = judge_for_gpu(request, textbook, gpu, seed, &ours)},
        [STUDENT] = {.judge = judge_for_gpu(request, build, gpu, seed, grading->evidence),
                     .checked_turns = TURNS},
        [TUNED] = {.judge = judge_for_gpu(request, tuned, gpu, seed, &ours)},
    };
    const char *why_not = compete(grading, contestants, &workload);
    if (why_not != NULL)
        grading_leave_unchecked(grading, PART_SPEED, why_not);
    for (size_t i = 0; i < CONTESTANTS; i++)
        judge_clear(&contestants[i].judge);
}
