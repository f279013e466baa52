// The order that streams, events and waits put on the card's work.
//
// The card does each operation as it is issued. What a real one could have reordered is told by
// vector clocks: each stream, each event and the host knows how many of every stream's operations
// come before it.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef GArray Clock; // a uint64_t for each track; missing ones are 0

// One operation: its stream's track, and its number there.
typedef struct {
    uint32_t track;
    uint64_t number;
} Moment;

typedef struct {
    uint32_t track; // passed on to a new stream once this one is destroyed and waited for
    uint32_t id;    // for messages; 0 is the legacy default stream
    bool is_blocking;
    bool is_destroyed;
    bool was_polled;
    int priority;
    Clock *clock;
} Stream;

typedef struct {
    GPtrArray *streams; // by track; the first is the legacy default stream
    uint32_t streams_made;
    Clock *host;
    // Also what a callback or a kernel's flag may have told the host, in ways that we cannot see.
    Clock *told;
    uint64_t changes; // grows whenever `told` may have
} Timeline;

Clock *clock_create(void);
void clock_join(Clock *clock, const Clock *other);
bool clock_includes(const Clock *clock, const Clock *other);

static inline bool clock_covers(const Clock *clock, Moment moment)
{
    return moment.track < clock->len &&
           g_array_index(clock, uint64_t, moment.track) >= moment.number;
}

void timeline_init(Timeline *timeline);
void timeline_clear(Timeline *timeline);

// NULL if there are too many. The timeline owns it; set `is_destroyed` to give it back.
Stream *timeline_add_stream(Timeline *timeline, bool is_blocking);

// What comes before an operation that has just been issued, and the operation itself.
const Clock *timeline_clock(const Timeline *timeline, Moment latest);

// Brings a stream's clock to what anything issued to it now would follow.
void timeline_mark(Timeline *timeline, Stream *stream);
Moment timeline_issue(Timeline *timeline, Stream *stream);

void timeline_host_waits(Timeline *timeline, const Clock *clock);
void timeline_host_waits_for_all(Timeline *timeline);
void timeline_host_is_told(Timeline *timeline, const Clock *clock);
