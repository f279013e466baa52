// Checks a plain request a run of lanes at a time. Nearly all accesses go no further.
#pragma once

#include "sim/check/races/visit.h"

// All the lanes are in the region of this shadow.
void runs_visit(Races *races, Shadow *shadow, const ExecAccess *access);

// A short cut for the inner loop of a tiled kernel, where both rows of a plain request read from a
// shared page that nothing is writing. Returns false, having done nothing, for any other request.
static inline bool runs_list_tile_read(const Order *order, const ExecAccess *access)
{
    if (!access->is_regular || access->kind != EXEC_LOAD || access->space != PTX_SPACE_SHARED ||
        access->order != PTX_ORDER_WEAK || order->running != access->by.block->checker)
        return false;
    const Buffer *buffer = access->region->checker;
    const uint64_t first = access->offsets[0];
    const uint64_t second = access->offsets[EXEC_ROW_LANES];
    const uint64_t last = MAX(first, second) + (uint64_t)(EXEC_ROW_LANES - 1) * access->stride;
    if (!buffer || !buffer->shadow || ((first ^ second) | (first ^ last)) >= SHADOW_PAGE_BYTES)
        return false;
    ShadowPage *page = shadow_find_page(buffer->shadow, first / SHADOW_PAGE_BYTES);
    if (!page || page->written || page->run_count + 2 > page->run_room)
        return false;
    Run run = {.first = order_stamp(order, &access->by),
               .outlook = order_outlook(order),
               .offset = (uint16_t)(first % SHADOW_PAGE_BYTES),
               .stride = (uint16_t)access->stride,
               .count = EXEC_ROW_LANES,
               .size = (uint16_t)access->size};
    Run *runs = &page->runs[page->run_count];
    page->run_count += 2;
    page->has_read_runs = true;
    runs[0] = run;
    run.first = stamp_along(run.first, EXEC_ROW_LANES);
    run.offset = (uint16_t)(second % SHADOW_PAGE_BYTES);
    runs[1] = run;
    return true;
}
