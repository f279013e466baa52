// What the three parts of the race checker share. races.c finds pairs of unordered accesses,
// conflicts.c decides which pairs are races, and report.c words them.
#pragma once

#include "sim/check/races/shadow.h"
#include "sim/check/watch.h"

// What is known of the accesses that one site makes.
typedef struct {
    bool is_volatile;
    bool is_block_scoped; // an atomic that other blocks do not see as one
    bool is_atomic_update;
    bool scatters;   // its lanes store to several addresses, as with data and unlike a flag
    bool seeds_swap; // its value is only the first guess of a compare-and-swap loop
} SiteFacts;

typedef enum { APART_LANES, APART_WARPS, APART_BLOCKS } Distance;

// The widest example of the races between two sites.
typedef struct {
    Stamp stamps[2]; // the earlier and the later, as they ran
    AccessClass classes[2];
    Distance distance;
    bool is_same_value;
    PtxSpace space;
    Phrase region;
    uint64_t offset;
    uint32_t size;
    uint64_t count;
} Race;

typedef struct Races {
    Watch *watch;
    size_t first_finding; // earlier ones in the log belong to other launches
    Order *order;
    uint64_t reach; // the pages of global memory that the launch has used
    GPtrArray *shadows;
    GArray *site_facts;      // SiteFacts
    GPtrArray *found;        // Race, in the order found
    GHashTable *by_sites;    // the same
    bool has_polls;          // volatile or atomic loads from global memory
    bool has_frail_accesses; // volatile or block-scoped ones, which can race with strong ones
} Races;

// One lane's access to one cell.
typedef struct {
    Races *races;
    const ExecAccess *access;
    AccessClass class;
    uint32_t lane;
    // Marked for a plain store that repeats a value, a volatile one with no fence before it, and an
    // atomic whose result is used.
    Stamp stamp;
    Shadow *shadow;
    ShadowPage *page;
    uint32_t cell;
    uint64_t offset; // of the cell
} Visit;

// How far an earlier access is from a thread of the running block.
static inline Distance distance_from(const Order *order, Stamp earlier, uint32_t thread)
{
    if (!order_in_running_block(order, earlier))
        return APART_BLOCKS;
    return (stamp_thread(earlier) ^ thread) < SIM_WARP_LANES ? APART_LANES : APART_WARPS;
}

static inline SiteFacts *races_site_facts(const Races *races, ExecSite site)
{
    if (site >= races->site_facts->len)
        g_array_set_size(races->site_facts, site + 1);
    return &g_array_index(races->site_facts, SiteFacts, site);
}
