// Looks through each page's runs, stamps and extras, and adds nothing to them.
#include "sim/check/races/rivals.h"

#include "sim/check/races/handover.h"

typedef struct {
    const Order *order;
    uint32_t thread;
    uint32_t roles;
    uint32_t begin, end; // within the page
    Rival found;
} Search;

static void weigh(Search *search, Stamp stamp, Role role, uint32_t offset, uint32_t size)
{
    if (stamp && !search->found.stamp && (search->roles >> role & 1) && offset < search->end &&
        offset + size > search->begin &&
        !order_precedes(search->order, stamp, search->thread, false))
        search->found = (Rival){stamp, role, MAX(offset, search->begin)};
}

static bool whole_warp_precedes(const Search *search, Stamp stamp)
{
    const uint64_t block = order_block_at(search->order, stamp_time(stamp));
    const uint64_t key = order_key(block, WHO_WARPS + stamp_thread(stamp) / SIM_WARP_LANES);
    return stamp_time(stamp) < knowledge_time(handover_known(search->order, search->thread), key);
}

static void search_runs(Search *search, ShadowPage *page)
{
    uint32_t kept = 0;
    for (const Run *run = page->runs; run < page->runs + page->run_count; run++) {
        const bool matters = run->offset < search->end && run_end(run) > search->begin &&
                             !whole_warp_precedes(search, run->first);
        for (uint32_t lane = 0; matters && lane < run->count; lane++)
            weigh(search, stamp_along(run->first, lane),
                  run->is_write ? ROLE_PLAIN_WRITE : ROLE_PLAIN_READ,
                  run->offset + lane * run->stride, run->size);
        if (run->offset < search->begin || run_end(run) > search->end)
            page->runs[kept++] = *run;
    }
    page->run_count = kept;
}

static void search_stamps(Search *search, const ShadowPage *page)
{
    const uint32_t size = 1U << page->cell_shift;
    for (Role role = 0; role < ROLE_COUNT; role++)
        for (int slot = 0; (page->roles >> role & 1) && slot < SHADOW_SLOTS; slot++)
            for (uint32_t at = search->begin; at < search->end; at += size)
                weigh(search, shadow_stamp(page, role, slot, at / size), role, at, size);
    for (uint32_t at = search->begin; page->stamps->extras && at < search->end;
         at += SHADOW_WORD_BYTES) {
        const GArray *extras =
            g_hash_table_lookup(page->stamps->extras, GUINT_TO_POINTER(at / SHADOW_WORD_BYTES));
        for (guint i = 0; extras && i < extras->len; i++) {
            const Extra *extra = &g_array_index(extras, Extra, i);
            weigh(search, extra->stamp, extra->role, extra->offset, extra->size);
        }
    }
}

Rival rivals_make_way(const Order *order, const ExecPiece *piece, uint32_t thread)
{
    const Buffer *buffer = piece->region->checker;
    Search search = {
        .order = order,
        .thread = thread,
        .roles = role_rivals(piece->kind == EXEC_ATOMIC ? ROLE_BLIND_ATOMIC : ROLE_PLAIN_WRITE)};
    const uint64_t end = piece->offset + piece->size;
    for (uint64_t at = piece->offset; buffer && buffer->shadow && at < end;) {
        const uint64_t start = at - at % SHADOW_PAGE_BYTES;
        ShadowPage *page = shadow_find_page(buffer->shadow, at / SHADOW_PAGE_BYTES);
        search.begin = (uint32_t)(at - start);
        search.end = (uint32_t)MIN(end - start, SHADOW_PAGE_BYTES);
        at = start + search.end;
        if (!page)
            continue;
        search_runs(&search, page);
        if (page->roles)
            search_stamps(&search, page);
        if (search.found.stamp) {
            search.found.offset += start;
            break;
        }
        if (search.end - search.begin == SHADOW_PAGE_BYTES && piece->kind == EXEC_STORE)
            shadow_settle_page(page);
    }
    return search.found;
}
