// A budget that runs out shows only that a kernel is long. A loop is endless when it comes back to
// the very state that it was in before, and nothing else has changed meanwhile.
#include "sim/exec/state/budget.h"

#include <string.h>

enum { REPORT_INTERVAL = 1000000, LEAST_CHECKPOINTS = 16, MOST_ROUNDS_COMPARED = 64 };

// An unchecked launch has no observer of its accesses. It has come further whenever an instruction
// is found at an address beyond all those at which it was found before.
static uint64_t sample_reach(ExecRun *run)
{
    if (run->outcome.warp_instructions == 0) {
        run->has_extents = false;
        run->widenings = 0;
        return 0;
    }
    for (size_t row = 0; row < G_N_ELEMENTS(run->lookups); row++) {
        for (size_t i = 0; i < EXEC_LOOKUPS; i++) {
            ExecExtent *const extent = &run->extents[row][i];
            const uint64_t address = run->lookups[row][i].address;
            run->lookups[row][i].address = 0;
            // What the first look finds may be left from another block.
            if (!run->has_extents) {
                *extent = (ExecExtent){UINT64_MAX, 0};
            } else if (address != 0) {
                run->widenings += address < extent->lowest || address > extent->highest;
                *extent = (ExecExtent){MIN(extent->lowest, address), MAX(extent->highest, address)};
            }
        }
    }
    run->has_extents = true;
    return run->widenings;
}

// Both kinds of progress are finite, so a launch that keeps making it will end.
static void look_for_progress(ExecRun *run)
{
    const uint64_t executed = run->outcome.warp_instructions;
    uint64_t progress = run->outcome.blocks_done + (run->is_unchecked ? sample_reach(run) : 0);
    for (const ExecObserver *each = run->observers; each->context; each++)
        progress += each->reach ? each->reach(each->context) : 0;
    if (progress == run->progress)
        return;
    run->progress = progress;
    run->outcome.last_progress = executed;
    if (run->launch->renews_budget) {
        run->budget = executed + MIN(run->launch->budget, UINT64_MAX - executed);
        run->watch = (ExecWatch){.renewals = run->watch.renewals + 1};
    }
}

static void stop_at_budget(ExecRun *run)
{
    const ExecLoop *const loop = &run->warp->loop;
    const bool is_in_loop = loop->site != EXEC_NO_SITE && loop->renewals == run->watch.renewals;
    ExecThreads threads = exec_threads(run, run->lanes);
    if (is_in_loop)
        threads.site = loop->site;
    run->outcome.is_endless =
        is_in_loop && run->watch.changing_loops == 0 && !run->watch.has_seen_change;
    exec_stop(run, threads, EXEC_OUT_OF_BUDGET, "the instruction budget ran out");
}

bool exec_pass_checkpoint(ExecRun *run)
{
    const uint64_t executed = run->outcome.warp_instructions;
    look_for_progress(run);
    exec_check_room(run);
    if (executed >= run->budget)
        stop_at_budget(run);
    if (exec_has_stopped(run))
        return false;
    if (executed > 0)
        EXEC_ANNOUNCE(run, progress, run->outcome.blocks_done);
    const uint64_t interval = MIN(REPORT_INTERVAL, run->launch->budget / LEAST_CHECKPOINTS + 1);
    run->checkpoint = MIN(run->budget, executed + interval);
    return true;
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

static uint64_t mix_words(uint64_t hash, const void *words, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, (const uint8_t *)words + at, sizeof word);
        hash = mix(hash, word);
    }
    return hash;
}

static uint64_t hash_state(const ExecRun *run)
{
    uint64_t hash = run->lanes;
    for (const ExecFrame *frame = run->frame; frame; frame = frame->caller) {
        const ExecCode *const code = frame->context->code;
        hash = mix(hash, (uintptr_t)frame->call);
        hash = mix_words(hash, frame->registers, code->body->register_count * sizeof(ExecVector));
        hash = mix_words(hash, frame->stack, (size_t)LANES * code->stack_bytes);
    }
    return hash;
}

// Brent's way to find a cycle: compare each round with the latest whose number is a power of two.
static void compare_round(ExecRun *run, ExecLoop *loop)
{
    const uint64_t state = hash_state(run);
    loop->repeats = loop->rounds > 0 && state == loop->state;
    run->watch.changing_loops -= loop->repeats;
    loop->rounds++;
    if ((loop->rounds & (loop->rounds - 1)) == 0)
        loop->state = state;
}

void exec_watch_loop(ExecRun *run, uint32_t rank)
{
    ExecLoop *const loop = &run->warp->loop;
    const uint64_t extent = (uint64_t)(EXEC_MAX_CALL_DEPTH - run->frame->depth) << 32 | rank;
    const ExecSite site = exec_site_of(run->frame, run->instruction);
    const bool is_first = loop->site == EXEC_NO_SITE || loop->renewals != run->watch.renewals;
    if (is_first || extent > loop->extent) {
        run->watch.changing_loops += is_first || loop->repeats;
        *loop = (ExecLoop){.site = site, .extent = extent, .renewals = run->watch.renewals};
    }
    if (site == loop->site && !loop->repeats && loop->rounds < MOST_ROUNDS_COMPARED &&
        !run->watch.has_seen_change)
        compare_round(run, loop);
}
