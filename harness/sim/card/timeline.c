// Vector clocks, and the rule that the legacy default stream orders itself with blocking streams.
#include "sim/card/timeline.h"

enum { MAX_STREAMS = 4096 };

Clock *clock_create(void)
{
    return g_array_new(false, true, sizeof(uint64_t));
}

void clock_join(Clock *clock, const Clock *other)
{
    if (clock->len < other->len)
        g_array_set_size(clock, other->len);
    for (guint track = 0; track < other->len; track++) {
        uint64_t *ours = &g_array_index(clock, uint64_t, track);
        *ours = MAX(*ours, g_array_index(other, uint64_t, track));
    }
}

bool clock_includes(const Clock *clock, const Clock *other)
{
    for (guint track = 0; track < other->len; track++) {
        const Moment last = {track, g_array_index(other, uint64_t, track)};
        if (last.number && !clock_covers(clock, last))
            return false;
    }
    return true;
}

static void stream_destroy(void *data)
{
    Stream *stream = data;
    g_array_unref(stream->clock);
    g_free(stream);
}

void timeline_init(Timeline *timeline)
{
    *timeline = (Timeline){.streams = g_ptr_array_new_with_free_func(stream_destroy),
                           .host = clock_create(),
                           .told = clock_create()};
    timeline_add_stream(timeline, true);
}

void timeline_clear(Timeline *timeline)
{
    g_ptr_array_unref(timeline->streams);
    g_array_unref(timeline->host);
    g_array_unref(timeline->told);
}

Stream *timeline_add_stream(Timeline *timeline, bool is_blocking)
{
    Stream *stream = NULL;
    for (guint track = 0; !stream && track < timeline->streams->len; track++) {
        Stream *old = g_ptr_array_index(timeline->streams, track);
        if (old->is_destroyed && clock_includes(timeline->host, old->clock))
            stream = old;
    }
    if (!stream) {
        if (timeline->streams->len == MAX_STREAMS)
            return NULL;
        stream = g_new(Stream, 1);
        *stream = (Stream){.track = timeline->streams->len, .clock = clock_create()};
        g_array_set_size(stream->clock, stream->track + 1);
        g_ptr_array_add(timeline->streams, stream);
    }
    *stream = (Stream){.track = stream->track,
                       .id = timeline->streams_made++,
                       .is_blocking = is_blocking,
                       .clock = stream->clock};
    return stream;
}

const Clock *timeline_clock(const Timeline *timeline, Moment latest)
{
    return ((const Stream *)g_ptr_array_index(timeline->streams, latest.track))->clock;
}

void timeline_mark(Timeline *timeline, Stream *stream)
{
    clock_join(stream->clock, timeline->host);
    const guint partners = stream->track == 0 ? timeline->streams->len : stream->is_blocking;
    for (guint track = 0; track < partners; track++) {
        const Stream *other = g_ptr_array_index(timeline->streams, track);
        if (other->is_blocking)
            clock_join(stream->clock, other->clock);
    }
}

Moment timeline_issue(Timeline *timeline, Stream *stream)
{
    timeline_mark(timeline, stream);
    stream->was_polled = false;
    return (Moment){stream->track, ++g_array_index(stream->clock, uint64_t, stream->track)};
}

void timeline_host_waits(Timeline *timeline, const Clock *clock)
{
    clock_join(timeline->host, clock);
    timeline_host_is_told(timeline, clock);
}

void timeline_host_waits_for_all(Timeline *timeline)
{
    for (guint track = 0; track < timeline->streams->len; track++)
        timeline_host_waits(timeline,
                            ((Stream *)g_ptr_array_index(timeline->streams, track))->clock);
}

void timeline_host_is_told(Timeline *timeline, const Clock *clock)
{
    clock_join(timeline->told, clock);
    timeline->changes++;
}
