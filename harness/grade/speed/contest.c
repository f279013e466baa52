// Times several programs on one workload.
#include "grade/speed/contest.h"

#include "base/median.h"

#include <malloc.h>

enum { WARM_UP_CALLS = 2, CHANGED_BYTES = 64 * 1024, LONG_CALL_MS = 200 };

Judge judge_for_gpu(const GradeRequest *request, const Build *build, const Gpu *gpu, uint64_t seed,
                    Evidence *evidence)
{
    // A GPU's arrays are so large that faulting their pages in anew for each trial takes longer
    // than all else together. So freed memory is kept for the next one.
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
    return (Judge){
        .spec = {.build = build,
                 .sandbox = request->sandbox,
                 .caps = request_caps(request),
                 .seconds = request->policy.call_seconds},
        .evidence = evidence,
        .seed = seed,
        .room_bytes = gpu->free_bytes / 2,
    };
}

// A stretch of the largest input, to be overwritten for one call with another stretch of it.
typedef struct {
    size_t index;
    size_t length;
    size_t to, from;
} Change;

static Change choose_change(const Workload *workload, Random *random)
{
    Change change = {0};
    size_t largest = 0;
    for (size_t i = 0; i < workload->buffer_count; i++) {
        if (buffer_is(&workload->buffers[i], ROLE_INPUT) &&
            buffer_bytes(&workload->buffers[i]) > largest) {
            largest = buffer_bytes(&workload->buffers[i]);
            change.index = i;
        }
    }
    const size_t stretches = largest / CHANGED_BYTES;
    if (stretches > 0) {
        change.length = CHANGED_BYTES;
        change.to = random_next(random) % stretches * CHANGED_BYTES;
        change.from = random_next(random) % stretches * CHANGED_BYTES;
    }
    return change;
}

static void write_stretch(Session *session, const Workload *workload, Change change, size_t from)
{
    if (change.length > 0)
        session_write_part(session, change.index, change.to,
                           (const uint8_t *)workload->given[change.index] + from, change.length);
}

typedef struct {
    GArray *own;  // of double, by the program's clock
    GArray *wall; // by the grader's
} Times;

// Only the checked call sees the data that the oracle saw, and the program cannot tell which it is.
static bool make_call(Contestant *contestant, const Workload *workload, bool is_checked,
                      Random *random, Times *times)
{
    Judge *judge = &contestant->judge;
    const Change change = is_checked ? (Change){0} : choose_change(workload, random);
    session_reset_outputs(judge->session);
    write_stretch(judge->session, workload, change, change.from);
    g_auto(CallReport) report = session_call(judge->session);
    g_array_append_val(times->own, report.reply.milliseconds);
    g_array_append_val(times->wall, report.wall_ms);
    if (!(is_checked ? judge_call(judge, workload, &report, true)
                     : judge_call_ending(judge, workload, &report)))
        return false;
    write_stretch(judge->session, workload, change, change.to);
    return true;
}

static bool take_turn(Contestant *contestant, const Workload *workload, bool is_checked,
                      size_t calls, Times *times)
{
    // Not from the seed, which a submission may know.
    Random random = {g_random_int()};
    for (size_t call = 0; call < WARM_UP_CALLS; call++)
        if (!make_call(contestant, workload, false, &random, times))
            return false;
    if (g_array_index(times->wall, double, WARM_UP_CALLS - 1) > LONG_CALL_MS)
        calls = 1;
    g_array_set_size(times->own, 0);
    g_array_set_size(times->wall, 0);

    const size_t checked = is_checked ? random_next(&random) % calls : calls;
    for (size_t call = 0; call < calls; call++)
        if (!make_call(contestant, workload, call == checked, &random, times))
            return false;
    return true;
}

static void record_turn(Contestant *contestant, const Times *times, bool is_first)
{
    const double steady_share = 0.25;
    const double clock_jitter_ms = 0.05;
    const double own = median(times->own);
    const double overhead = median(times->wall) - own;
    if (is_first) {
        contestant->milliseconds = own;
        contestant->overhead_ms = overhead;
        return;
    }
    const double earlier = contestant->milliseconds;
    contestant->is_steady =
        ABS(own - earlier) <= steady_share * MIN(own, earlier) + clock_jitter_ms;
    contestant->milliseconds = (own + earlier) / TURNS;
    contestant->overhead_ms = (overhead + contestant->overhead_ms) / TURNS;
}

bool contest_run(Contestant *contestants, size_t count, const Workload *workload, const Gpu *gpu,
                 size_t calls_a_turn)
{
    // Each process costs up to about this much device memory, even while it waits.
    const uint64_t process_bytes = (uint64_t)1 << 30;
    const bool all_fit =
        count * (process_bytes + workload_device_bytes(workload)) <= gpu->free_bytes / 2;
    for (size_t turn = 0; turn < TURNS * count; turn++) {
        const bool is_first = turn < count;
        Contestant *contestant = &contestants[is_first ? turn : TURNS * count - 1 - turn];
        Judge *judge = &contestant->judge;
        if (is_first || !all_fit) {
            if (!judge_prepare(judge, workload))
                return false;
            session_write_inputs(judge->session);
        }
        g_autoptr(GArray) own = g_array_new(FALSE, FALSE, sizeof(double));
        g_autoptr(GArray) wall = g_array_new(FALSE, FALSE, sizeof(double));
        Times times = {own, wall};
        if (!take_turn(contestant, workload, turn / count < contestant->checked_turns, calls_a_turn,
                       &times))
            return false;
        record_turn(contestant, &times, is_first);
        if (!all_fit)
            judge_clear(judge);
        else if (!is_first)
            session_release(judge->session);
    }
    return true;
}

double contest_time_copy(Contestant *host, const Workload *workload, size_t calls)
{
    const Workload nothing = {.trial = workload->trial};
    const uint64_t moved =
        workload_bytes(workload, ROLE_INPUT) + workload_bytes(workload, ROLE_OUTPUT);
    if (!judge_prepare(&host->judge, &nothing))
        return 0;
    // A copy reads each byte and writes it.
    const double milliseconds = session_time_copy(host->judge.session, moved / 2, calls);
    session_release(host->judge.session);
    return MAX(0, milliseconds);
}
