// Decides whether two unordered accesses to one cell are a race, harmless, or synchronisation.
#include "sim/check/races/conflicts.h"

#include "sim/check/races/report.h"

static bool precedes_visit(const Visit *visit, Stamp earlier)
{
    return order_precedes(visit->races->order, earlier, stamp_thread(visit->stamp),
                          is_strong(visit->class));
}

// Whether the visit stores what the cell holds once the lower lanes of its request have stored.
static bool stores_same_value(const Visit *visit)
{
    const ExecAccess *access = visit->access;
    if (access->kind != EXEC_STORE)
        return false;
    const uint64_t offset = access->offsets[visit->lane];
    const ExecRegion *region = access->regions[visit->lane];
    const uint8_t *held = region->bytes + offset;
    for (uint32_t lane = visit->lane; lane-- > 0;) {
        if ((access->by.lanes >> lane & 1) && access->offsets[lane] == offset &&
            access->regions[lane] == region) {
            held = access->stored + (size_t)lane * access->size;
            break;
        }
    }
    const uint8_t *stored = access->stored + (size_t)visit->lane * access->size;
    const uint64_t within = visit->offset - offset;
    return memcmp(held + within, stored + within, 1U << visit->page->cell_shift) == 0;
}

// Names a cell and a warp of the running block. The odd factor spreads the warps over the keys.
static void *agreement_key(const Visit *visit, uint32_t thread)
{
    const uint64_t warp =
        visit->races->order->running->number * EXEC_MAX_WARPS + thread / SIM_WARP_LANES;
    return (void *)(visit->offset + warp * UINT64_C(0x9e3779b97f4a7c15));
}

static uint32_t agreeing_lanes(const Visit *visit, uint32_t thread)
{
    GHashTable *agreed = visit->shadow->agreed;
    return agreed ? GPOINTER_TO_UINT(g_hash_table_lookup(agreed, agreement_key(visit, thread))) : 0;
}

static void add_agreement(const Visit *visit, uint32_t thread)
{
    const uint32_t lanes = agreeing_lanes(visit, thread) | 1U << thread % SIM_WARP_LANES;
    if (!visit->shadow->agreed)
        visit->shadow->agreed = g_hash_table_new(NULL, NULL);
    room_take_entry(visit->shadow->room, g_hash_table_size(visit->shadow->agreed),
                    ROOM_HASH_ENTRY_BYTES);
    g_hash_table_insert(visit->shadow->agreed, agreement_key(visit, thread),
                        GUINT_TO_POINTER(lanes));
}

// Of several stores of one value, it is enough that any one comes before a read.
static bool reads_agreed_value(const Visit *visit)
{
    const Stamp newest = shadow_stamp(visit->page, PLAIN_WRITE, 0, visit->cell);
    const uint32_t thread = stamp_thread(visit->stamp);
    return (newest & STAMP_MARK) && (precedes_visit(visit, newest) ||
                                     agreeing_lanes(visit, thread) >> thread % SIM_WARP_LANES & 1);
}

// Whether the visitor has waited for this write by polling the cell.
static bool has_polled(const Visit *visit, Stamp write)
{
    for (int slot = 0; slot < SHADOW_SLOTS; slot++) {
        const Stamp poll = shadow_stamp(visit->page, STRONG_READ, slot, visit->cell);
        if (poll && stamp_time(poll) >= stamp_time(write) && precedes_visit(visit, poll))
            return true;
    }
    return false;
}

// The thread that draws the last ticket from a counter knows it, and may reset it with a plain
// store.
static bool resets_counter(const Visit *visit)
{
    const Stamp newest = shadow_stamp(visit->page, STRONG_WRITE, 0, visit->cell);
    return visit->class == PLAIN_WRITE && (newest & STAMP_MARK) &&
           races_site_facts(visit->races, stamp_site(newest))->is_atomic_update &&
           precedes_visit(visit, newest);
}

// Volatile accesses are how flags are written, so they race with each other only when they are
// plainly data: stores with no fence before them that overwrite one another, or that fill an array
// which the same block reads, as in code that counts on a warp running in lockstep.
static bool strong_accesses_race(const Visit *visit, Stamp earlier, AccessClass class)
{
    const Races *races = visit->races;
    const SiteFacts theirs = *races_site_facts(races, stamp_site(earlier));
    const SiteFacts ours = *races_site_facts(races, stamp_site(visit->stamp));
    const bool in_one_block = order_in_running_block(visit->races->order, earlier);
    if (!in_one_block && (theirs.is_block_scoped || ours.is_block_scoped))
        return true;
    if (!theirs.is_volatile || !ours.is_volatile)
        return false;
    if (is_write(class) && is_write(visit->class))
        return earlier & STAMP_MARK;
    if (is_write(class))
        return in_one_block && theirs.scatters && (earlier & STAMP_MARK);
    return in_one_block && ours.scatters && (visit->stamp & STAMP_MARK);
}

static bool is_race(const Visit *visit, Stamp earlier, AccessClass class)
{
    if (!earlier || precedes_visit(visit, earlier))
        return false;
    if (is_strong(class) && is_strong(visit->class))
        return strong_accesses_race(visit, earlier, class);
    if (class == STRONG_WRITE)
        return !has_polled(visit, earlier) && !resets_counter(visit);
    return class != PLAIN_WRITE || is_write(visit->class) || !reads_agreed_value(visit);
}

// Returns whether the visit only repeats what an unordered store wrote.
static bool judge_writes(Visit *visit, AccessClass class)
{
    bool repeats = false;
    for (int slot = 0; slot < SHADOW_SLOTS; slot++) {
        const Stamp earlier = shadow_stamp(visit->page, class, slot, visit->cell);
        if (!is_race(visit, earlier, class))
            continue;
        const bool is_same_value =
            !races_site_facts(visit->races, stamp_site(earlier))->is_atomic_update &&
            stores_same_value(visit);
        race_report_add(visit, earlier, class, is_same_value);
        repeats |= is_same_value;
        if (is_same_value && visit->class == PLAIN_WRITE) {
            visit->stamp |= STAMP_MARK;
            add_agreement(visit, stamp_thread(visit->stamp));
            if (order_in_running_block(visit->races->order, earlier))
                add_agreement(visit, stamp_thread(earlier));
        }
    }
    return repeats;
}

void conflicts_judge(Visit *visit, uint32_t classes)
{
    bool repeats = judge_writes(visit, PLAIN_WRITE);
    if (classes >> STRONG_WRITE & 1)
        repeats |= judge_writes(visit, STRONG_WRITE);
    // A read that could see the difference has already raced with the first store of that value.
    for (AccessClass class = PLAIN_READ; !repeats && class <= STRONG_READ; class++) {
        for (int slot = 0; (classes >> class & 1) && slot < SHADOW_SLOTS; slot++) {
            const Stamp earlier = shadow_stamp(visit->page, class, slot, visit->cell);
            if (is_race(visit, earlier, class))
                race_report_add(visit, earlier, class, false);
        }
    }
}
