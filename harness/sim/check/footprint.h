// Which bytes of a region some work uses, and in what way.
#pragma once

#include "sim/exec/memory/memory.h"
#include "sim/exec/observer.h"

#include <glib.h>

// A strong access is volatile or atomic.
typedef enum { PLAIN_READ, STRONG_READ, PLAIN_WRITE, STRONG_WRITE, ACCESS_CLASSES } AccessClass;

static inline bool is_strong(AccessClass class)
{
    return class == STRONG_READ || class == STRONG_WRITE;
}

static inline bool is_write(AccessClass class)
{
    return class >= PLAIN_WRITE;
}

// A run of bytes: [begin, end).
typedef struct {
    uint64_t begin;
    uint64_t end;
} ByteRange;

// Extends the last range if this one adjoins it.
static inline void ranges_append(GArray *ranges, uint64_t begin, uint64_t end)
{
    ByteRange *last = ranges->len ? &g_array_index(ranges, ByteRange, ranges->len - 1) : NULL;
    if (last && last->end == begin) {
        last->end = end;
    } else {
        const ByteRange range = {begin, end};
        g_array_append_val(ranges, range);
    }
}

// A new list of one range.
static inline GArray *ranges_create(uint64_t begin, uint64_t end)
{
    return g_array_append_vals(g_array_new(false, false, sizeof(ByteRange)),
                               &(ByteRange){begin, end}, 1);
}

// The bytes of one global region that a launch touched in one way.
typedef struct {
    ExecRegion *region;
    AccessClass class;
    GArray *ranges; // ByteRange
    bool signals_host;
    ExecSite site; // of an access to the first of them
} Footprint;
