// Keeps one example of the races between each two sites, and words them when the launch ends.
#include "sim/check/races/report.h"

#include <inttypes.h>

void race_report_add(const Visit *visit, Stamp earlier, Role role, bool is_same_value)
{
    Races *races = visit->races;
    const uint64_t sites =
        (uint64_t)stamp_site(earlier) * EXEC_MAX_SITES + stamp_site(visit->stamp);
    void *key = (void *)(sites * 2 + is_same_value);
    const Distance distance =
        order_distance(races->order, earlier, visit->stamp, order_outlook(races->order));

    Race *race = g_hash_table_lookup(races->by_sites, key);
    if (!race) {
        race = g_new0(Race, 1);
        g_ptr_array_add(races->found, race);
        g_hash_table_insert(races->by_sites, key, race);
    }
    // The widest race tells which remedy is needed: a __syncwarp cannot order two warps.
    if (race->count++ > 0 && distance <= race->distance)
        return;
    *race = (Race){.stamps = {earlier, visit->stamp},
                   .roles = {role, visit->role},
                   .distance = distance,
                   .is_same_value = is_same_value,
                   .is_stale = visit->access->is_noncoherent && precedes_visit(visit, earlier),
                   .space = visit->access->space,
                   .region = phrase_region(visit->shadow->region),
                   .offset = visit->access->offsets[visit->lane],
                   .size = visit->access->size,
                   .count = race->count};
    if (!is_same_value && !race->is_stale)
        race->fences = signals_explain(&races->signals, visit->access->by.block, earlier,
                                       visit->stamp, role_is_strong(visit->role));
}

static const char *verb_of(const Races *races, const Race *race, int side)
{
    const SiteFacts *facts = sites_facts(&races->sites, stamp_site(race->stamps[side]));
    if (facts->is_block_scoped)
        return "uses an atomic that covers only its block";
    if (facts->is_atomic_update)
        return "updates atomically";
    return role_writes(race->roles[side]) ? "writes" : "reads";
}

static void word_race(const Watch *watch, SimFinding *finding, const Race *race)
{
    static const char *const pairs[] = {[APART_LANES] = "two threads of one warp",
                                        [APART_WARPS] = "two threads of one block",
                                        [APART_BLOCKS] = "threads of two blocks"};
    const char *space = race->space == PTX_SPACE_SHARED ? "shared" : "global";
    const Phrase bytes = race->size == 1 ? phrase("byte %" PRIu64, race->offset)
                                         : phrase("bytes %" PRIu64 "..%" PRIu64, race->offset,
                                                  race->offset + race->size - 1);
    if (race->is_same_value) {
        finding_headline(finding, "several threads store the same value to %s memory in `%s`",
                         space, watch->record->kernel);
        finding_detail(finding, "%s write %s of %s in no fixed order, but they agree on the value.",
                       pairs[race->distance], bytes.text, race->region.text);
    } else if (race->is_stale) {
        finding_headline(finding, "a read-only load of what the same launch of `%s` wrote",
                         watch->record->kernel);
        finding_detail(finding, "a thread writes %s of %s, and the read may not see it.",
                       bytes.text, race->region.text);
    } else {
        finding_headline(finding, "race on %s memory in `%s`", space, watch->record->kernel);
        finding_detail(finding, "%s use %s of %s in no fixed order.", pairs[race->distance],
                       bytes.text, race->region.text);
    }
}

static Phrase phrase_access(const Watch *watch, const Race *race, int side)
{
    return phrase("%s at line %u", role_writes(race->roles[side]) ? "write" : "read",
                  watch_where(watch, stamp_site(race->stamps[side])).line);
}

static void word_fences(const Watch *watch, SimFinding *finding, const Race *race)
{
    const MissingFences *fences = &race->fences;
    const uint32_t signal = watch_where(watch, stamp_site(fences->signal)).line;
    if (fences->sender == SENDER_FENCES_ITS_BLOCK)
        finding_detail(finding,
                       "the side that signals at line %u has only a block's fence after its %s, "
                       "which other blocks do not notice.",
                       signal, phrase_access(watch, race, 0).text);
    if (fences->sender == SENDER_HAS_NO_FENCE)
        finding_detail(finding,
                       "the side that signals lacks a fence between its %s and its signal at line "
                       "%u, so the signal can be seen first.",
                       phrase_access(watch, race, 0).text, signal);
    if (fences->sender == SENDER_HAS_NO_FENCE &&
        stamp_thread(fences->signal) != stamp_thread(race->stamps[0]))
        finding_detail(finding, "another thread gives the signal, so it takes a barrier as well.");
    if (fences->receiver_has_no_fence)
        finding_detail(finding,
                       "the side that sees the signal at line %u lacks a barrier, or a fence that "
                       "reaches the other side, between that and its %s.",
                       watch_where(watch, stamp_site(fences->poll)).line,
                       phrase_access(watch, race, 1).text);
}

// Thrust's compactions order their blocks by flags with no fence, and CUDA 12.0's CUB polls with
// plain loads between fences, in ways that their authors know to hold. A race in a library's kernel
// that does neither still counts: the caller's ranges overlap.
static bool is_librarys_own(const Races *races, const Race *race)
{
    if (race->is_same_value && strstr(race->region.text, PTX_RESERVED_SHARED))
        return true;
    for (int side = 0; side < 2; side++)
        if (exec_site_location(races->watch->checks->device, stamp_site(race->stamps[side])).file)
            return false;
    return race->is_same_value || race->is_stale || races->has_polls || races->order->has_fences;
}

// A stale first guess only costs a compare-and-swap of the same word another try. That holds if the
// guess is checked, by a branch or by the swap's result.
static bool is_first_guess(const Races *races, const Race *race, int side)
{
    const ExecSite site = stamp_site(race->stamps[side]);
    return race->roles[side] == ROLE_PLAIN_READ && role_is_strong(race->roles[!side]) &&
           sites_facts(&races->sites, site)->seeds_swap &&
           sites_study(&races->sites, site)->use == USE_CHECKED;
}

static const char *variety_of(const Race *race)
{
    if (race->is_same_value)
        return "same-value";
    if (race->is_stale)
        return "read-only";
    if (race->fences.signal)
        return "fence";
    if (race->distance == APART_WARPS)
        return race->space == PTX_SPACE_SHARED ? "shared" : "global";
    if (race->distance == APART_BLOCKS && race->space == PTX_SPACE_SHARED)
        return "cluster";
    return race->distance == APART_LANES ? "warp" : "blocks";
}

static bool is_volatile_race(const Races *races, const Race *race)
{
    return !race->is_same_value && !race->is_stale &&
           (sites_facts(&races->sites, stamp_site(race->stamps[0]))->is_volatile ||
            sites_facts(&races->sites, stamp_site(race->stamps[1]))->is_volatile);
}

static void report(const Races *races, const Race *race)
{
    const Watch *watch = races->watch;
    if (is_librarys_own(races, race) || is_first_guess(races, race, 0) ||
        is_first_guess(races, race, 1))
        return;
    const SimLocation places[2] = {watch_where(watch, stamp_site(race->stamps[0])),
                                   watch_where(watch, stamp_site(race->stamps[1]))};
    // A read that ran before the write found nothing there, but the race is the cause.
    if (!role_writes(race->roles[0]))
        log_withdraw(watch->checks->log, races->first_finding, SIM_UNINITIALIZED, places[0]);

    const int writer = role_writes(race->roles[0]) ? 0 : 1;
    SimFinding *finding =
        log_add(watch->checks->log, (FindingKey){SIM_RACE, variety_of(race), places[writer],
                                                 places[!writer], race->is_same_value});
    if (!finding)
        return;
    finding->repeats = race->count - 1;
    word_race(watch, finding, race);
    if (race->fences.signal)
        word_fences(watch, finding, race);
    else if (is_volatile_race(races, race))
        finding_detail(finding, "a volatile or uncached access makes no other thread wait.");
    for (int i = 0; i < 2; i++) {
        const int side = i ^ writer;
        const Stamp stamp = race->stamps[side];
        const uint64_t block = order_block_at(races->order, stamp_time(stamp));
        finding_site(finding, places[side], "%s %s",
                     watch_thread(watch, block, stamp_thread(stamp)).text,
                     verb_of(races, race, side));
    }
}

void race_report_all(const Races *races)
{
    const Watch *watch = races->watch;
    const GPtrArray *found = races->found;
    for (int distance = APART_BLOCKS; distance >= APART_NOT; distance--) {
        for (guint i = 0; i < found->len; i++) {
            const Race *race = g_ptr_array_index(found, i);
            if ((int)race->distance == distance)
                report(races, race);
        }
    }
    if (!order_is_exhausted(races->order))
        return;
    const SimLocation where = watch->record->where;
    SimFinding *finding =
        log_add(watch->checks->log, (FindingKey){.kind = SIM_UNSUPPORTED, .where = where});
    if (finding) {
        finding_headline(finding, "`%s` is too long to check for races", watch->record->kernel);
        finding_detail(finding,
                       "the simulator follows 2^31 blocks, barriers and atomics in a launch.");
        finding_site(finding, where, "launched here");
    }
}
