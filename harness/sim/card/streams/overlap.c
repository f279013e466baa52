// Counts the bytes copied between host and device, and those that could not overlap with a copy in
// the other direction.
#include "sim/card/streams/overlap.h"

struct Overlap {
    Timeline *timeline;
    Tally *tally;
    Room *room;
    GQueue all;
    GArray *bus;         // one range, which every copy uses
    Backlog pending[2];  // downloads and uploads
    Backlog isolated[2]; // those among them that overlap with none so far
};

typedef struct {
    Overlap *overlap;
    SimLocation where;
    uint64_t serial_bytes; // 0 once it is known to overlap
    bool is_upload;
    GList link;
    BacklogItem pending;
    BacklogItem isolated;
    Reminder waited;
} Copy;

Overlap *overlap_create(Timeline *timeline, Tally *tally, Room *room)
{
    const Backlog empty = {.timeline = timeline, .room = room};
    Overlap *overlap = g_new(Overlap, 1);
    *overlap = (Overlap){timeline,
                         tally,
                         room,
                         .bus = ranges_create(0, 1),
                         .pending = {empty, empty},
                         .isolated = {empty, empty}};
    return overlap;
}

static void forget_copy(void *data)
{
    Copy *copy = data;
    Overlap *overlap = copy->overlap;
    reminder_cancel(&copy->waited);
    backlog_remove(&overlap->pending[copy->is_upload], &copy->pending);
    if (copy->serial_bytes)
        backlog_remove(&overlap->isolated[copy->is_upload], &copy->isolated);
    g_queue_unlink(&overlap->all, &copy->link);
    g_free(copy);
}

void overlap_forget(Overlap *overlap)
{
    while (overlap->all.length > 0)
        forget_copy(g_queue_peek_head(&overlap->all));
}

void overlap_destroy(Overlap *overlap)
{
    overlap_forget(overlap);
    g_array_unref(overlap->bus);
    g_free(overlap);
}

// Returns whether any copy in this direction could be under way with the stream's latest.
static bool find_overlaps(Overlap *overlap, const Stream *stream, bool is_upload)
{
    Backlog *isolated = &overlap->isolated[is_upload];
    for (BacklogItem *item; (item = backlog_find(isolated, overlap->bus, stream));) {
        Copy *earlier = item->owner;
        tally_counts(overlap->tally, earlier->where)->of[SIM_COUNT_SERIAL_COPY_BYTES] -=
            earlier->serial_bytes;
        earlier->serial_bytes = 0;
        backlog_remove(isolated, item);
    }
    return backlog_find(&overlap->pending[is_upload], overlap->bus, stream);
}

void overlap_count(Overlap *overlap, const Operation *operation, uint64_t bytes, bool is_upload,
                   bool is_pageable)
{
    room_take(overlap->room, sizeof(Copy));
    Copy *copy = g_new(Copy, 1);
    const BacklogItem item = {.owner = copy, .moment = operation->moment, .ranges = overlap->bus};
    *copy =
        (Copy){.overlap = overlap,
               .where = operation->where,
               .serial_bytes = find_overlaps(overlap, operation->stream, !is_upload) ? 0 : bytes,
               .is_upload = is_upload,
               .link.data = copy,
               .pending = item,
               .isolated = item,
               .waited = {.ring = forget_copy, .context = copy}};
    g_queue_push_tail_link(&overlap->all, &copy->link);
    backlog_add(&overlap->pending[is_upload], &copy->pending, operation->stream);
    if (copy->serial_bytes)
        backlog_add(&overlap->isolated[is_upload], &copy->isolated, operation->stream);
    timeline_remind(overlap->timeline, NEWS_WAITED, operation->moment, &copy->waited);

    SimCounts *counts = tally_counts(overlap->tally, operation->where);
    counts->of[SIM_COUNT_COPY_BYTES] += bytes;
    counts->of[is_upload ? SIM_COUNT_BYTES_FROM_HOST : SIM_COUNT_BYTES_TO_HOST] += bytes;
    counts->of[SIM_COUNT_PAGEABLE_COPY_BYTES] += is_pageable ? bytes : 0;
    counts->of[SIM_COUNT_SERIAL_COPY_BYTES] += copy->serial_bytes;
}
