// Chooses which of a cell's accesses to remember.
#pragma once

#include "sim/check/races/visit.h"

// Keeps an access that has lost its slot, as long as the launch has not spent too much on those.
void history_add_extra(Races *races, Shadow *shadow, ShadowPage *page, Extra extra);

// The Extras of the visit's word, or NULL.
GArray *history_extras(const Visit *visit);

// A plain write stands for all that came before it in its cell, or has raced with it.
void history_drop_extras(const Visit *visit);

// Gives the page `stamps`, and turns its runs into them.
void history_stamp_runs(Races *races, Shadow *shadow, ShadowPage *page);

// The newest access takes the first slot. The one that it displaces is dropped if the newest stands
// for it, and otherwise competes for the second, where the more distant is the more useful.
static inline void history_record(Races *races, Shadow *shadow, ShadowPage *page, uint32_t cell,
                                  Role role, Stamp stamp, Outlook outlook)
{
    const Order *order = races->order;
    Stamp *first = &shadow_plane(shadow, page, role, 0)[cell];
    Stamp displaced = *first;
    *first = stamp;
    const Distance distance = order_distance(order, displaced, stamp, outlook);
    if (distance == APART_NOT)
        return;
    Stamp *slot = &shadow_plane(shadow, page, role, 1)[cell];
    const Stamp second = *slot;
    const Distance other = order_distance(order, second, stamp, outlook);
    // Within a block the later access is the less likely to be behind a barrier. Of two other
    // blocks, the earlier is the less likely to have signalled.
    if (distance > other || (distance == other && distance != APART_BLOCKS)) {
        *slot = displaced;
        displaced = second;
    }
    if (order->is_fine && other != APART_NOT && role != ROLE_PLAIN_WRITE)
        history_add_extra(races, shadow, page,
                          (Extra){displaced, role, (uint16_t)(cell << page->cell_shift),
                                  (uint16_t)(1U << page->cell_shift)});
}
