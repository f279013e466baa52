// What the parts of the race checker share. runs.c passes over plain accesses that cannot race, and
// cells.c and strong.c find the unordered pairs among the rest, from what history.c has kept.
// conflicts.c decides which pairs are races, and report.c words them.
#pragma once

#include "sim/check/races/shadow.h"
#include "sim/check/races/signals.h"
#include "sim/check/races/sites.h"
#include "sim/check/watch.h"

// The widest example of the races between two sites.
typedef struct {
    Stamp stamps[2]; // the earlier and the later, as they ran
    Role roles[2];
    Distance distance;
    bool is_same_value;
    bool is_stale; // they are in order, but the later reads through the read-only cache
    MissingFences fences;
    PtxSpace space;
    Phrase region;
    uint64_t offset;
    uint32_t size;
    uint64_t count;
} Race;

typedef struct Races {
    Order *order;
    Watch *watch;
    size_t first_finding; // earlier ones in the log belong to other launches
    uint64_t reach;       // the pages of global memory that the launch has used
    uint64_t extra_steps; // spent on keeping and comparing Extras
    GPtrArray *shadows;
    Sites sites;
    Signals signals;
    GPtrArray *found;     // Race, in the order found
    GHashTable *by_sites; // the same
    bool has_polls;       // volatile or atomic loads from global memory
} Races;

// One lane's access to one cell.
typedef struct {
    Races *races;
    const ExecAccess *access;
    Role role;
    uint32_t lane;
    // Marked for a plain store that repeats a value, and a volatile one with no fence before it.
    Stamp stamp;
    Shadow *shadow;
    ShadowPage *page;
    uint32_t cell;
    uint64_t offset; // of the cell
} Visit;

Shadow *races_add_shadow(Races *races, ExecRegion *region);

// NULL for an input, since nothing may write it and so nothing can race on it; or for want of room.
static inline Shadow *races_shadow(Races *races, ExecRegion *region)
{
    const Buffer *buffer = buffer_of(region);
    return buffer->shadow || buffer->is_read_only ? buffer->shadow
                                                  : races_add_shadow(races, region);
}

// Names the word of a visit, among all those of a launch.
static inline uint64_t visit_word(const Visit *visit)
{
    const uint64_t block =
        visit->shadow->is_shared ? exec_block_of(visit->shadow->region)->number : 0;
    return ((block << 32) + visit->shadow->region->base + visit->offset) / SHADOW_WORD_BYTES;
}

static inline bool precedes_visit(const Visit *visit, Stamp earlier)
{
    return order_precedes(visit->races->order, earlier, stamp_thread(visit->stamp),
                          role_is_strong(visit->role));
}
