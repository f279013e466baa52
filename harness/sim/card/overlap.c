// Counts the bytes copied between host and device, and those that could not overlap with a copy in
// the other direction.
#include "sim/card/state.h"

typedef struct {
    Moment moment;
    SimLocation where;
    uint64_t serial_bytes; // 0 once it is known to overlap
    bool is_upload;
} Copy;

GArray *copies_create(void)
{
    return g_array_new(false, false, sizeof(Copy));
}

void copies_count(SimCard *card, const Operation *copy, uint64_t bytes, bool is_upload,
                  bool is_pageable)
{
    const Clock *before = timeline_clock(&card->timeline, copy->moment);
    Copy added = {copy->moment, copy->where, bytes, is_upload};
    for (guint i = card->copies->len; i-- > 0;) {
        Copy *earlier = &g_array_index(card->copies, Copy, i);
        if (clock_covers(card->timeline.host, earlier->moment)) {
            g_array_remove_index_fast(card->copies, i);
        } else if (earlier->is_upload != is_upload && !clock_covers(before, earlier->moment)) {
            if (earlier->serial_bytes)
                tally_counts(card->checks.tally, earlier->where)->of[SIM_COUNT_SERIAL_COPY_BYTES] -=
                    earlier->serial_bytes;
            earlier->serial_bytes = added.serial_bytes = 0;
        }
    }
    g_array_append_val(card->copies, added);

    SimCounts *counts = tally_counts(card->checks.tally, copy->where);
    counts->of[SIM_COUNT_COPY_BYTES] += bytes;
    counts->of[SIM_COUNT_PAGEABLE_COPY_BYTES] += is_pageable ? bytes : 0;
    counts->of[SIM_COUNT_SERIAL_COPY_BYTES] += added.serial_bytes;
}
