// Words a deadlock. Where one mbarrier's own counts explain it, the second line is the one that set
// those; otherwise it is where somebody else waits.
#include "sim/check/deadlock.h"

#include <inttypes.h>

static uint64_t sent_bytes(const ExecMbarrier *barrier)
{
    return barrier->landed_bytes + barrier->flying_bytes;
}

static Phrase phrase_phase(const ExecMbarrier *barrier)
{
    if (barrier->pending > 0)
        return phrase("which has had %u of its %u arrivals",
                      barrier->expected - MIN(barrier->pending, barrier->expected),
                      barrier->expected);
    return phrase("for which %s are announced and %" PRIu64 " are copied",
                  phrase_bytes(barrier->announced_bytes).text, sent_bytes(barrier));
}

static void describe(const Watch *watch, SimFinding *finding, const ExecThreads *threads,
                     const ExecAwaited *awaited)
{
    static const char *const goals[] = {
        [EXEC_AWAITS_BARRIER] = "at a barrier of its block",
        [EXEC_AWAITS_MBARRIER] = "at an mbarrier that has not been set up",
        [EXEC_AWAITS_CLUSTER] = "for a phase of the cluster's barrier that it has not arrived in",
        [EXEC_AWAITS_WARP] = "for the rest of its warp",
        [EXEC_AWAITS_WARPGROUP] = "for all four warps of its warpgroup to come to one wgmma",
        [EXEC_AWAITS_REGISTERS] = "for more registers than the other warps have left it",
    };
    const Phrase thread = watch_lowest_thread(watch, threads);
    const ExecMbarrier *barrier = awaited->mbarrier;
    if (barrier && barrier->region)
        finding_detail(finding, "%s waits for the end of phase %u of %s, %s.", thread.text,
                       barrier->phase, phrase_mbarrier(barrier).text, phrase_phase(barrier).text);
    else if (barrier && barrier->pending < barrier->expected)
        finding_detail(finding, "%s waits at the cluster's barrier, %s.", thread.text,
                       phrase_phase(barrier).text);
    else
        finding_detail(finding, "%s waits %s.", thread.text, goals[awaited->kind]);
}

typedef struct {
    ExecSite site;
    Phrase action;
} Cause;

static Cause find_cause(const Watch *watch, const ExecDivergence *deadlock)
{
    const ExecMbarrier *barrier =
        deadlock->awaited[0].kind == EXEC_AWAITS_MBARRIER ? deadlock->awaited[0].mbarrier : NULL;
    if (barrier && barrier->pending == 0 && barrier->announcement_site)
        return (Cause){barrier->announcement_site, phrase("the bytes are announced here")};
    const bool has_some_arrivals = barrier && barrier->pending < barrier->expected;
    if (deadlock->second.lanes && !has_some_arrivals)
        return (Cause){deadlock->second.site,
                       phrase("%s waits here", watch_lowest_thread(watch, &deadlock->second).text)};
    if (barrier)
        return (Cause){barrier->init_site, phrase_set_up(barrier)};
    return (Cause){0};
}

void deadlock_report(const Watch *watch, const ExecDivergence *divergence)
{
    const ExecAwaited *awaited = divergence->awaited;
    const Cause cause = find_cause(watch, divergence);
    const bool is_plain =
        awaited[0].kind == EXEC_AWAITS_BARRIER && awaited[1].kind == EXEC_AWAITS_BARRIER;
    // Threads that wait at an mbarrier may all agree, and go round its loop for ever.
    const bool spins = awaited[0].kind == EXEC_AWAITS_MBARRIER;
    const FindingKey key = {.kind = spins ? SIM_TIMEOUT : SIM_BARRIER_DIVERGENCE,
                            .variety = is_plain ? NULL
                                       : spins  ? "deadlock"
                                                : "stalemate",
                            .where = watch_where(watch, divergence->first.site),
                            .other =
                                cause.site ? watch_where(watch, cause.site) : (SimLocation){0}};
    SimFinding *finding = log_add(watch->checks->log, key);
    if (!finding)
        return;
    const char *kernel = watch->record->kernel;
    const bool is_surplus = divergence->kind == EXEC_DIVERGENT_SURPLUS;
    if (is_surplus) {
        const ExecMbarrier *barrier = awaited[0].mbarrier;
        finding_headline(finding, "an mbarrier gets too many arrivals in `%s`", kernel);
        finding_detail(finding, "this one is more than is left for phase %u of %s, %s.",
                       barrier->phase, phrase_mbarrier(barrier).text, phrase_phase(barrier).text);
    } else if (is_plain) {
        finding_headline(finding, "a barrier can never open in `%s`", kernel);
        finding_detail(finding, "every thread of block %s that is left waits for another.",
                       phrase_index(divergence->first.block->index).text);
    } else {
        finding_headline(finding, "deadlock in `%s`: every thread that is left is waiting", kernel);
        describe(watch, finding, &divergence->first, &awaited[0]);
        if (divergence->second.lanes)
            describe(watch, finding, &divergence->second, &awaited[1]);
    }
    watch_add_site(watch, finding, divergence->first.site,
                   phrase("%s %s here", watch_lowest_thread(watch, &divergence->first).text,
                          is_surplus ? "arrives" : "waits"));
    if (cause.site)
        watch_add_site(watch, finding, cause.site, cause.action);
}
