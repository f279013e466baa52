// Compares one lane's access with the stamps of its cells, and adds its own.
#pragma once

#include "sim/check/races/conflicts.h"
#include "sim/check/races/history.h"

// Whether the visit's cell may have an access in one of these roles that is unordered with a
// strong, or a plain, access by the visit's thread.
static inline bool cells_hold_unordered(const Visit *visit, uint32_t roles, bool is_strong)
{
    const uint32_t thread = stamp_thread(visit->stamp);
    const ShadowPage *page = visit->page;
    for (uint32_t rest = roles & page->roles; rest; rest &= rest - 1) {
        Stamp *const *planes = page->stamps->planes[lowest_lane(rest)];
        for (int slot = 0; slot < SHADOW_SLOTS && planes[slot]; slot++)
            if (planes[slot][visit->cell] &&
                !order_precedes(visit->races->order, planes[slot][visit->cell], thread, is_strong))
                return true;
    }
    return page->stamps->extras && (roles & page->roles);
}

// Points the visit at the cell that begins at this offset.
static inline void cells_enter(Visit *visit, uint64_t offset)
{
    ShadowPage *page = shadow_page(visit->shadow, offset);
    if (page->run_count > 0 || !page->stamps)
        history_stamp_runs(visit->races, visit->shadow, page);
    if (visit->access->size >> page->cell_shift == 0)
        shadow_split_cells(visit->shadow, page, visit->access->size);
    visit->page = page;
    visit->offset = offset;
    visit->cell = (uint32_t)(offset % SHADOW_PAGE_BYTES) >> page->cell_shift;
}

static inline void cells_record(const Visit *visit)
{
    ShadowPage *page = visit->page;
    page->roles |= 1U << visit->role;
    if (role_writes(visit->role))
        page->written |= UINT64_C(1) << visit->offset % SHADOW_PAGE_BYTES / SHADOW_PIECE_BYTES;
    history_record(visit->races, visit->shadow, page, visit->cell, visit->role, visit->stamp,
                   order_outlook(visit->races->order));
}

// For some lanes of a plain request, all in the region of this shadow.
void cells_visit_plain(Races *races, Shadow *shadow, const ExecAccess *access, uint32_t lanes);
