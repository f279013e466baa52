// Keeps one example of the races between each two sites, and words them when the launch ends.
#include "sim/check/races/report.h"

#include <inttypes.h>

void race_report_add(const Visit *visit, Stamp earlier, AccessClass class, bool is_same_value)
{
    Races *races = visit->races;
    const uint64_t sites =
        (uint64_t)stamp_site(earlier) * EXEC_MAX_SITES + stamp_site(visit->stamp);
    void *key = (void *)(sites * 2 + is_same_value);
    const Distance distance =
        distance_from(visit->races->order, earlier, stamp_thread(visit->stamp));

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
                   .classes = {class, visit->class},
                   .distance = distance,
                   .is_same_value = is_same_value,
                   .space = visit->access->space,
                   .region = phrase_region(visit->shadow->region),
                   .offset = visit->access->offsets[visit->lane],
                   .size = visit->access->size,
                   .count = race->count};
}

static const char *verb_of(const Races *races, const Race *race, int side)
{
    const SiteFacts *facts = races_site_facts(races, stamp_site(race->stamps[side]));
    if (facts->is_block_scoped)
        return "uses an atomic that covers only its block";
    if (facts->is_atomic_update)
        return "updates atomically";
    return is_write(race->classes[side]) ? "writes" : "reads";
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
    } else {
        finding_headline(finding, "race on %s memory in `%s`", space, watch->record->kernel);
        finding_detail(finding, "%s use %s of %s in no fixed order.", pairs[race->distance],
                       bytes.text, race->region.text);
    }
}

// Thrust's compactions order their blocks by flags with no fence, and CUDA 12.0's CUB polls with
// plain loads between fences, in ways that their authors know to hold. A race in a library's kernel
// that does neither still counts: the caller's ranges overlap.
static bool is_librarys_own(const Races *races, const Race *race)
{
    for (int side = 0; side < 2; side++)
        if (exec_site_location(races->watch->checks->device, stamp_site(race->stamps[side])).file)
            return false;
    return race->is_same_value || races->has_polls || races->order->has_fences;
}

static void report(const Races *races, const Race *race)
{
    const Watch *watch = races->watch;
    static const char *const varieties[] = {[APART_LANES] = "warp", [APART_BLOCKS] = "blocks"};
    const char *variety = race->is_same_value               ? "same-value"
                          : varieties[race->distance]       ? varieties[race->distance]
                          : race->space == PTX_SPACE_SHARED ? "shared"
                                                            : "global";
    if (is_librarys_own(races, race))
        return;
    SimLocation places[2];
    for (int side = 0; side < 2; side++) {
        const ExecSite site = stamp_site(race->stamps[side]);
        if (race->classes[side] == PLAIN_READ && races_site_facts(races, site)->seeds_swap &&
            race->classes[!side] == STRONG_WRITE)
            return;
        places[side] = watch_where(watch, site);
    }
    // A read that ran before the write found nothing there, but the race is the cause.
    if (!is_write(race->classes[0]))
        log_withdraw(watch->checks->log, races->first_finding, SIM_UNINITIALIZED, places[0]);

    const int writer = is_write(race->classes[0]) ? 0 : 1;
    SimFinding *finding =
        log_add(watch->checks->log, (FindingKey){SIM_RACE, variety, places[writer], places[!writer],
                                                 race->is_same_value});
    if (!finding)
        return;
    finding->repeats = race->count - 1;
    word_race(watch, finding, race);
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
    for (int distance = APART_BLOCKS; distance >= APART_LANES; distance--) {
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
        finding_detail(finding, "the simulator follows 2^31 blocks and barriers in one launch.");
        finding_site(finding, where, "launched here");
    }
}
