// What the card keeps about one region of memory, as its `owner`.
#pragma once

#include "sim/card/memory/mappings.h"

// A mirror is fetched in pieces, which lie at multiples of this in the child, so that no aligned
// access spans two.
enum { MIRROR_PIECE_BYTES = 16 << 10 };

typedef enum {
    PLACE_DEVICE,
    PLACE_PINNED,     // mapped in both processes, at the region's address in the child
    PLACE_MANAGED,    // likewise
    PLACE_REGISTERED, // the child's own pages; the region's bytes are a copy for kernels
} Place;

typedef enum { OWNER_VARIABLE, OWNER_CHILD, OWNER_GRADER } Owner;

typedef struct {
    struct Allocations *all;
    ExecRegion *region;
    Place place;
    Owner owner;
    unsigned flags;
    const char *given_by; // the call that made it, a literal, or NULL...
    uint64_t given_to;    // ...and where in the child that put its address
    bool is_pitched;
    bool is_stream_ordered;
    bool is_leak_reported;
    Mapping mapping;      // of pinned and managed memory
    uint8_t *mirror;      // of registered memory
    uint64_t *fetched_by; // for each piece of the mirror, the launch that last fetched it
    struct Uses *uses;    // NULL until there are some; so too the next
    struct GuardedPages *guarded;
} Allocation;
