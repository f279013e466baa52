// What is known of the accesses that each site makes.
#pragma once

#include "sim/check/races/uses.h"
#include "sim/exec/device.h"

typedef struct {
    bool is_studied; // the next three have been found from the code
    bool is_uncached;
    ValueUse use;  // of what it reads
    bool collects; // an atomic that only fetches a word, or empties it, for a result
    // These are learnt as it runs.
    bool is_volatile;     // or uncached, which is used to the same end
    bool is_block_scoped; // an atomic that other blocks do not see as one
    bool is_atomic_update;
    bool scatters;   // its lanes store to several addresses, as with data and unlike a flag
    bool seeds_swap; // a warp has gone on to compare and swap the word that it read here
} SiteFacts;

typedef struct {
    const ExecDevice *device;
    GArray *facts; // SiteFacts
    // PtxFunction -> the uses of its registers, for each use of what it returns.
    GHashTable *uses[USE_CHECKED + 1];
} Sites;

Sites sites_create(const ExecDevice *device);
void sites_clear(Sites *sites);

// The pointer lasts until the next call for a higher site.
static inline SiteFacts *sites_facts(const Sites *sites, ExecSite site)
{
    if (site >= sites->facts->len)
        g_array_set_size(sites->facts, site + 1);
    return &g_array_index(sites->facts, SiteFacts, site);
}

// The same, with the facts that come from the code.
SiteFacts *sites_study(const Sites *sites, ExecSite site);
