// Stamps every access into the shadow, and notices the earlier ones that nothing orders with it.
#include "sim/check/races/races.h"

#include "sim/check/races/conflicts.h"
#include "sim/check/races/report.h"

enum {
    WORD_BYTES = 4,
    READS = 1 << PLAIN_READ | 1 << STRONG_READ,
    WRITES = 1 << PLAIN_WRITE | 1 << STRONG_WRITE,
    PLAIN = 1 << PLAIN_READ | 1 << PLAIN_WRITE,
};

Races *races_start(Watch *watch, Order *order)
{
    Races *races = g_new(Races, 1);
    *races = (Races){.watch = watch,
                     .order = order,
                     .shadows = g_ptr_array_new_with_free_func(shadow_destroy),
                     .site_facts = g_array_new(false, true, sizeof(SiteFacts)),
                     .found = g_ptr_array_new_with_free_func(g_free),
                     .by_sites = g_hash_table_new(NULL, NULL)};
    log_findings(watch->checks->log, &races->first_finding);
    return races;
}

static void on_block_begin(void *context, ExecBlock *block)
{
    (void)context;
    for (size_t i = 0; i < block->shared_count; i++) {
        const Buffer *buffer = block->shared[i].checker;
        if (buffer && buffer->shadow)
            shadow_forget(buffer->shadow);
    }
}

// NULL for an input, since nothing may write it and so nothing can race on it; or for want of room.
static Shadow *shadow_of(Races *races, ExecRegion *region)
{
    const Buffer *buffer = buffer_of(region);
    if (buffer->shadow || buffer->is_read_only)
        return buffer->shadow;
    Shadow *shadow = shadow_create(region);
    if (!shadow)
        return NULL;
    g_ptr_array_add(races->shadows, shadow);
    // A kernel can come to new blocks from its own malloc without end.
    if (region->space == PTX_SPACE_GLOBAL && region->kind != EXEC_REGION_HEAP)
        shadow->reach = &races->reach;
    return shadow;
}

static inline bool has_unordered(const Order *order, const ShadowPage *page, uint32_t cell,
                                 uint32_t classes, uint32_t thread, bool strong)
{
    for (uint32_t rest = classes & page->classes; rest; rest &= rest - 1) {
        Stamp *const *planes = page->planes[lowest_lane(rest)];
        for (int slot = 0; slot < SHADOW_SLOTS && planes[slot]; slot++)
            if (planes[slot][cell] && !order_precedes(order, planes[slot][cell], thread, strong))
                return true;
    }
    return false;
}

// The newest access takes the first slot. The one that it displaces is dropped if it came before,
// and otherwise competes for the second slot, where the more distant access is the more useful.
static inline void record(const Order *order, ShadowPage *page, uint32_t cell, AccessClass class,
                          Stamp stamp)
{
    const uint32_t thread = stamp_thread(stamp);
    Stamp *first = &shadow_plane(page, class, 0)[cell];
    const Stamp displaced = *first;
    *first = stamp;
    if (!displaced || order_precedes(order, displaced, thread, false))
        return;
    Stamp *second = &shadow_plane(page, class, 1)[cell];
    if (!*second || order_precedes(order, *second, thread, false) ||
        distance_from(order, displaced, thread) > distance_from(order, *second, thread))
        *second = displaced;
}

static inline void visit_lane(Visit *visit, uint32_t conflicts, Stamp stamp)
{
    const Order *order = visit->races->order;
    const AccessClass class = visit->class;
    const uint32_t size = visit->access->size;
    uint64_t offset = visit->access->offsets[visit->lane];
    for (const uint64_t end = offset + size; offset < end;) {
        ShadowPage *page = shadow_page(visit->shadow, offset, size);
        const uint32_t cell = (uint32_t)(offset % SHADOW_PAGE_BYTES) >> page->cell_shift;
        Stamp kept = stamp;
        if (has_unordered(order, page, cell, conflicts, stamp_thread(stamp), is_strong(class))) {
            visit->stamp = stamp;
            visit->page = page;
            visit->cell = cell;
            visit->offset = offset;
            conflicts_judge(visit, conflicts);
            kept = visit->stamp;
        }
        record(order, page, cell, class, kept);
        offset += 1U << page->cell_shift;
    }
}

// Stamps that plainly come before a thread of the running block: the usual case, told with no call.
typedef struct {
    Stamp first; // of the block's present turn
    Stamp span;  // from there to its last barrier
} Settled;

static inline bool is_settled(Settled settled, const Stamp *plane, uint32_t cell, Stamp own)
{
    const Stamp stamp = plane ? plane[cell] : 0;
    return !stamp || stamp - settled.first < settled.span ||
           (stamp >= settled.first && stamp_thread(stamp) == stamp_thread(own));
}

static inline bool is_row_settled(Settled settled, const Stamp *plane, uint32_t first_cell)
{
    bool all_are = true;
    for (uint32_t lane = 0; plane && lane < SIM_WARP_LANES; lane++) {
        const Stamp stamp = plane[first_cell + lane];
        all_are &= !stamp | (stamp - settled.first < settled.span);
    }
    return all_are;
}

// Stamps all at once a whole warp that uses neighbouring cells, if they hold only settled accesses.
static bool visit_settled_row(Settled settled, Shadow *shadow, const ExecAccess *access,
                              AccessClass class, Stamp first_stamp)
{
    const uint64_t first = access->offsets[0];
    const uint64_t size = access->size;
    if (access->by.lanes != UINT32_MAX || access->offsets[1] != first + size ||
        first % SHADOW_PAGE_BYTES + SIM_WARP_LANES * size > SHADOW_PAGE_BYTES)
        return false;
    uint64_t differences = 0;
    for (uint64_t lane = 0, expected = first; lane < SIM_WARP_LANES; lane++, expected += size)
        differences |= access->offsets[lane] ^ expected;
    ShadowPage *page = shadow_page(shadow, first, access->size);
    const uint32_t cell = (uint32_t)(first % SHADOW_PAGE_BYTES) >> page->cell_shift;
    if (differences || (page->classes & ~(uint32_t)PLAIN) || size != 1U << page->cell_shift)
        return false;
    for (int slot = 0; slot < SHADOW_SLOTS; slot++)
        if (!is_row_settled(settled, page->planes[PLAIN_WRITE][slot], cell) ||
            !is_row_settled(settled, page->planes[PLAIN_READ][slot], cell))
            return false;
    Stamp *row = shadow_plane(page, class, 0) + cell;
    for (uint32_t lane = 0; lane < SIM_WARP_LANES; lane++)
        row[lane] = first_stamp + lane;
    return true;
}

// Stamps the lanes of a plain access to one region as far as they meet only settled accesses, and
// returns the lanes that need a closer look. Nearly all of the checker's time is spent here.
static uint32_t visit_settled_lanes(const Order *order, Shadow *shadow, const ExecAccess *access,
                                    AccessClass class, Stamp first_stamp)
{
    const BlockOrder *block = order->running;
    const uint32_t span = MAX(block->barrier_at, block->resumed_at) - block->resumed_at;
    const Settled settled = {stamp_make(block->resumed_at, 0, 0), stamp_make(span, 0, 0)};
    if (visit_settled_row(settled, shadow, access, class, first_stamp))
        return 0;

    const uint32_t size = access->size;
    uint64_t recent[2] = {UINT64_MAX, UINT64_MAX};
    for (uint32_t rest = access->by.lanes; rest; rest &= rest - 1) {
        const uint64_t offset = access->offsets[lowest_lane(rest)];
        // Two lanes of a broadcast say all that the shadow can hold of it.
        if (class == PLAIN_READ && offset == recent[0] && offset == recent[1])
            continue;
        recent[1] = recent[0];
        recent[0] = offset;
        const Stamp stamp = first_stamp + lowest_lane(rest);
        ShadowPage *page = shadow_page(shadow, offset, size);
        Stamp *const *writes = page->planes[PLAIN_WRITE];
        Stamp *const *reads = page->planes[PLAIN_READ];
        const uint32_t cell = (uint32_t)(offset % SHADOW_PAGE_BYTES) >> page->cell_shift;
        if ((page->classes & ~(uint32_t)PLAIN) || size != 1U << page->cell_shift ||
            !is_settled(settled, writes[0], cell, stamp) ||
            !is_settled(settled, writes[1], cell, stamp))
            return rest;
        const bool follows_reads = is_settled(settled, reads[0], cell, stamp);
        if (class == PLAIN_WRITE && (!follows_reads || !is_settled(settled, reads[1], cell, stamp)))
            return rest;
        if (follows_reads)
            shadow_plane(page, class, 0)[cell] = stamp;
        else
            record(order, page, cell, class, stamp);
    }
    return 0;
}

// Passes knowledge between a thread and the words that it accesses as flags.
static void exchange_knowledge(const Visit *visit, uint32_t thread)
{
    const ExecAccess *access = visit->access;
    Order *order = visit->races->order;
    Shadow *shadow = visit->shadow;
    const bool releases = is_write(visit->class) &&
                          (access->order >= PTX_ORDER_RELEASE || order_has_fenced(order, thread));
    if (releases && !shadow->released)
        shadow->released = g_hash_table_new_full(NULL, NULL, NULL, released_destroy);

    const uint64_t offset = access->offsets[visit->lane];
    for (uint64_t number = offset / WORD_BYTES;
         shadow->released && number * WORD_BYTES < offset + access->size; number++) {
        // A store starts afresh, where an atomic update adds to what the word held.
        if (access->kind == EXEC_STORE && access->size >= WORD_BYTES)
            g_hash_table_remove(shadow->released, (void *)number);
        Released *word = g_hash_table_lookup(shadow->released, (void *)number);
        if (word && access->kind != EXEC_STORE)
            order_acquire(order, thread, access, word);
        if (releases && !word) {
            room_take_entry(shadow->room, g_hash_table_size(shadow->released),
                            ROOM_HASH_ENTRY_BYTES);
            word = g_new0(Released, 1);
            g_hash_table_insert(shadow->released, (void *)number, word);
        }
        if (releases)
            order_release(order, thread, access, word);
    }
}

static void learn_site(Races *races, const ExecAccess *access)
{
    SiteFacts *facts = races_site_facts(races, access->by.site);
    facts->is_volatile = access->order == PTX_ORDER_VOLATILE;
    facts->is_block_scoped = !facts->is_volatile && access->scope == PTX_SCOPE_BLOCK &&
                             access->space == PTX_SPACE_GLOBAL;
    facts->is_atomic_update = access->kind == EXEC_ATOMIC;
    races->has_polls |= access->kind == EXEC_LOAD && access->space == PTX_SPACE_GLOBAL;
    races->has_frail_accesses |= facts->is_volatile || facts->is_block_scoped;
    const uint64_t first = access->offsets[lowest_lane(access->by.lanes)];
    for (uint32_t rest = access->by.lanes; access->kind == EXEC_STORE && rest; rest &= rest - 1)
        facts->scatters |= access->offsets[lowest_lane(rest)] != first;
}

static void visit_strong_lane(Visit *visit, uint32_t thread)
{
    const ExecAccess *access = visit->access;
    Races *races = visit->races;
    const Order *order = visit->races->order;
    const bool only_reads = access->kind == EXEC_LOAD || (access->kind == EXEC_ATOMIC &&
                                                          access->failed_lanes >> visit->lane & 1);
    visit->class = only_reads ? STRONG_READ : STRONG_WRITE;

    visit->shadow->signals_host |=
        !only_reads && (access->order == PTX_ORDER_VOLATILE || access->scope == PTX_SCOPE_SYSTEM);

    const Stamp guess = visit->shadow->last_plain_read;
    if (access->is_compare_and_swap && guess && distance_from(order, guess, thread) == APART_LANES)
        races_site_facts(races, stamp_site(guess))->seeds_swap = true;

    Stamp stamp = stamp_make(order->now, access->by.site, thread);
    if (access->kind == EXEC_ATOMIC
            ? !access->result_is_unused
            : access->order == PTX_ORDER_VOLATILE && !order_has_fenced(order, thread))
        stamp |= STAMP_MARK;
    exchange_knowledge(visit, thread);

    const uint32_t conflicts = only_reads ? WRITES : READS | WRITES;
    visit_lane(visit, races->has_frail_accesses ? conflicts : conflicts & PLAIN, stamp);
}

static void on_access(void *context, const ExecAccess *access)
{
    Races *races = context;
    order_enter(races->order, access->by.block);
    const bool strong = access->kind == EXEC_ATOMIC || access->order != PTX_ORDER_WEAK;
    const bool is_load = access->kind == EXEC_LOAD;
    Visit visit = {.races = races, .access = access, .class = is_load ? PLAIN_READ : PLAIN_WRITE};
    if (order_is_exhausted(races->order))
        return;
    visit.shadow = access->region ? shadow_of(races, access->region) : NULL;
    if (access->region && !visit.shadow)
        return;
    if (strong)
        learn_site(races, access);

    const uint32_t first_thread = access->by.warp * SIM_WARP_LANES;
    const Stamp first_stamp = stamp_make(races->order->now, access->by.site, first_thread);
    uint32_t rest = access->by.lanes;
    if (!strong && access->region)
        rest = visit_settled_lanes(races->order, visit.shadow, access, visit.class, first_stamp);
    for (; rest; rest &= rest - 1) {
        visit.lane = lowest_lane(rest);
        if (!access->region)
            visit.shadow = shadow_of(races, access->regions[visit.lane]);
        if (!visit.shadow)
            continue;
        if (strong)
            visit_strong_lane(&visit, first_thread + visit.lane);
        else
            visit_lane(&visit, is_load ? WRITES : READS | WRITES, first_stamp + visit.lane);
    }
    if (!strong && is_load && visit.shadow)
        visit.shadow->last_plain_read = first_stamp;
}

static uint64_t get_reach(void *context)
{
    return ((const Races *)context)->reach;
}

ExecObserver races_observer(Races *races)
{
    return (ExecObserver){
        .context = races, .block_begin = on_block_begin, .access = on_access, .reach = get_reach};
}

void races_finish(Races *races, GArray *footprints)
{
    race_report_all(races);
    for (guint i = 0; i < races->shadows->len; i++) {
        Shadow *shadow = g_ptr_array_index(races->shadows, i);
        if (!shadow->region || shadow->region->space != PTX_SPACE_GLOBAL)
            continue;
        for (AccessClass class = PLAIN_READ; class < ACCESS_CLASSES; class++) {
            const Footprint footprint = {shadow->region, class, shadow_ranges(shadow, class),
                                         shadow->signals_host};
            if (footprint.ranges)
                g_array_append_val(footprints, footprint);
        }
    }
    g_ptr_array_unref(races->shadows);
    g_array_unref(races->site_facts);
    g_ptr_array_unref(races->found);
    g_hash_table_unref(races->by_sites);
    g_free(races);
}
