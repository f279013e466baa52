// A volatile or atomic access is judged like any other, and only then learns from what it has read:
// had it run first, it would have read something else.
#include "sim/check/races/strong.h"

#include "sim/check/races/cells.h"

static SiteFacts learn_site(Races *races, const ExecAccess *access)
{
    SiteFacts *facts = sites_study(&races->sites, access->by.site);
    facts->is_volatile = access->order == PTX_ORDER_VOLATILE || facts->is_uncached;
    facts->is_block_scoped = !facts->is_volatile && access->scope == PTX_SCOPE_BLOCK &&
                             access->space == PTX_SPACE_GLOBAL;
    facts->is_atomic_update = access->kind == EXEC_ATOMIC;
    races->has_polls |= access->kind == EXEC_LOAD && access->space == PTX_SPACE_GLOBAL;
    const uint64_t first = access->offsets[lowest_lane(access->by.lanes)];
    FOR_EACH_LANE (lane, access->kind == EXEC_STORE ? access->by.lanes : 0)
        facts->scatters |= access->offsets[lane] != first;
    return *facts;
}

static Role role_of(const ExecAccess *access, const SiteFacts *facts)
{
    if (access->kind == EXEC_LOAD)
        return facts->is_volatile && facts->use == USE_DATA ? ROLE_VOLATILE_DATA : ROLE_POLL;
    if (facts->is_volatile)
        return ROLE_VOLATILE_WRITE;
    return facts->use == USE_CHECKED ? ROLE_CHECKED_ATOMIC : ROLE_BLIND_ATOMIC;
}

// The rivals, and the roles that conflicts.c judges by more than the table.
static uint32_t suspects_of(Role role, const Shadow *shadow, const SiteFacts *facts)
{
    if (shadow->has_block_scoped || facts->collects)
        return role_writes(role) ? ALL_ROLES : WRITING_ROLES;
    return role_rivals(role) | (role == ROLE_POLL ? 1U << ROLE_VOLATILE_WRITE : 0) |
           (role == ROLE_VOLATILE_WRITE ? 1U << ROLE_POLL : 0);
}

static void note_guess(const Visit *visit, Stamp read)
{
    if (read && order_in_running_block(visit->races->order, read) &&
        in_one_warp(stamp_thread(read), stamp_thread(visit->stamp)))
        sites_facts(&visit->races->sites, stamp_site(read))->seeds_swap = true;
}

static void note_first_guess(const Visit *visit)
{
    const Shadow *shadow = visit->shadow;
    note_guess(visit, shadow_stamp(visit->page, ROLE_PLAIN_READ, 0, visit->cell));
    if (visit->offset >= shadow->repeated_bytes.begin && visit->offset < shadow->repeated_bytes.end)
        note_guess(visit, shadow->repeated_read);
}

// An update's own stamp shows which other updates it has seen, at no cost to a busy counter.
static void observe_writes(const Visit *visit)
{
    const uint32_t roles =
        STRONG_WRITING_ROLES & ~(role_writes(visit->role) ? 1U << ROLE_CHECKED_ATOMIC : 0);
    if (cells_hold_unordered(visit, roles, false))
        order_observe(visit->races->order, stamp_thread(visit->stamp), visit_word(visit));
}

static void visit_cells(Visit *visit, const SiteFacts *facts)
{
    const ExecAccess *access = visit->access;
    const uint32_t suspects = suspects_of(visit->role, visit->shadow, facts);
    const uint64_t end = access->offsets[visit->lane] + access->size;
    for (uint64_t at = access->offsets[visit->lane]; at < end;
         at += 1U << visit->page->cell_shift) {
        cells_enter(visit, at);
        if (cells_hold_unordered(visit, suspects, true))
            conflicts_judge(visit, suspects);
        if (access->is_compare_and_swap)
            note_first_guess(visit);
        if (facts->use == USE_CHECKED)
            observe_writes(visit);
        cells_record(visit);
    }
}

// Passes knowledge between a thread and the words that it accesses as flags. Returns what the last
// of them now releases, or NULL.
static const Released *exchange_knowledge(const Visit *visit, ValueUse use)
{
    const ExecAccess *access = visit->access;
    const uint32_t thread = stamp_thread(visit->stamp);
    Order *order = visit->races->order;
    Shadow *shadow = visit->shadow;
    const bool releases = role_writes(visit->role) &&
                          (access->order >= PTX_ORDER_RELEASE || order_has_fenced(order, thread));
    if (releases && !shadow->released)
        shadow->released = g_hash_table_new_full(NULL, NULL, NULL, released_destroy);

    Released *word = NULL;
    const uint64_t offset = access->offsets[visit->lane];
    for (uint64_t number = offset / SHADOW_WORD_BYTES;
         shadow->released && number * SHADOW_WORD_BYTES < offset + access->size; number++) {
        // A store starts afresh, where an atomic update adds to what the word held.
        if (access->kind == EXEC_STORE && access->size >= SHADOW_WORD_BYTES)
            g_hash_table_remove(shadow->released, (void *)number);
        word = g_hash_table_lookup(shadow->released, (void *)number);
        if (word && access->kind != EXEC_STORE)
            order_acquire(order, thread, access, use == USE_DATA ? NULL : word);
        if (releases && !word) {
            room_take_entry(shadow->room, g_hash_table_size(shadow->released),
                            ROOM_HASH_ENTRY_BYTES);
            word = g_new0(Released, 1);
            g_hash_table_insert(shadow->released, (void *)number, word);
        }
        if (releases)
            order_release(order, thread, access, word);
    }
    return word;
}

void strong_visit(Races *races, const ExecAccess *access)
{
    Order *order = races->order;
    const SiteFacts facts = learn_site(races, access);
    const Role role = role_of(access, &facts);
    const bool reaches_host =
        access->order == PTX_ORDER_VOLATILE || access->scope == PTX_SCOPE_SYSTEM;
    bool has_written = false;
    Visit visit = {.races = races, .access = access};
    FOR_EACH_LANE (lane, access->by.lanes) {
        Shadow *shadow = races_shadow(races, access->regions[lane]);
        if (!shadow)
            continue;
        visit.shadow = shadow;
        visit.lane = lane;
        visit.role = access->failed_lanes >> lane & 1 ? ROLE_POLL : role;
        visit.stamp = stamp_along(order_stamp(order, &access->by), lane);
        if (role == ROLE_VOLATILE_WRITE && !order_has_fenced(order, stamp_thread(visit.stamp)))
            visit.stamp |= STAMP_MARK;
        shadow->has_block_scoped |= facts.is_block_scoped;
        shadow->signals_host |= reaches_host && role_writes(visit.role);

        visit_cells(&visit, &facts);
        const Released *released = exchange_knowledge(&visit, facts.use);
        if (role_writes(visit.role) && !has_written)
            signals_note_write(&races->signals, access, lane, visit.stamp, released);
        has_written |= role_writes(visit.role);
    }
    if (facts.use != USE_DATA)
        signals_note_poll(&races->signals, access, order_stamp(order, &access->by));
    // A time then tells whether a read came after the write.
    if (has_written)
        order_tick(order);
}
