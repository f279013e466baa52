// An operation's use of an allocation, kept until the host has waited for it.
#pragma once

#include "sim/card/memory/allocation.h"
#include "sim/card/streams/backlog.h"
#include "sim/check/log.h"

typedef struct {
    Allocation *allocation;
    Operation by;
    AccessClass class;
    GArray *ranges; // ByteRange, ascending
    uint64_t serial;
    GList link;
    BacklogItem item;
    Reminder waited;
    // For guards.c.
    BacklogItem guarded; // it has an owner while the use keeps pages closed
    Reminder told;
} Use;

static inline bool use_writes(const Use *use)
{
    return is_write(use->class);
}

static inline Phrase use_action(const Use *use)
{
    const char *verb = use_writes(use) ? "writes" : "reads";
    if (use->by.graph)
        return phrase("`%s`, the node from line %u, %s it", use->by.name, use->by.node_line, verb);
    if (use->by.moment.stream == 0)
        return phrase("`%s` %s it in the default stream", use->by.name, verb);
    return phrase("`%s` %s it in stream %u", use->by.name, verb, use->by.moment.stream);
}

// For g_ptr_array_sort: oldest first.
static inline int use_compare_ages(const void *first, const void *second)
{
    const uint64_t a = (*(const Use *const *)first)->serial;
    const uint64_t b = (*(const Use *const *)second)->serial;
    return (a > b) - (a < b);
}
