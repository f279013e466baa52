// Kernels reach registered memory through a copy of it, which each launch fetches as it goes.
#include "sim/card/state.h"

// Pieces lie at multiples of this in the child, so that no aligned access spans two.
enum { PIECE_BYTES = 16 << 10 };

void mirror_create(Allocation *allocation)
{
    const uint64_t pieces = allocation->region->size / PIECE_BYTES + 2;
    if (room_take(allocation->card->room, pieces * sizeof(uint64_t)))
        allocation->fetched_by = g_new0(uint64_t, pieces);
}

bool mirror_fetch(SimCard *card, ExecRegion *region, uint64_t offset)
{
    Allocation *allocation = region->owner;
    if (!allocation->fetched_by)
        return true;
    const uint64_t piece = (region->base + offset) / PIECE_BYTES;
    uint64_t *fetched_by = &allocation->fetched_by[piece - region->base / PIECE_BYTES];
    if (*fetched_by != card->launches_run) {
        *fetched_by = card->launches_run;
        const uint64_t begin = MAX(piece * PIECE_BYTES, region->base);
        const uint64_t end = MIN((piece + 1) * PIECE_BYTES, region->base + region->size);
        patience_excuse(card->link.patience, card->running_since);
        child_read(card, begin, region->bytes + (begin - region->base), end - begin);
        card->running_since = clocks_now();
    }
    return card->link.state == LINK_OPEN;
}
