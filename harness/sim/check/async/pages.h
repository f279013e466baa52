// Which tasks have last used each part of memory, a page at a time.
#pragma once

#include "sim/check/async/state.h"

enum {
    CLAIM_PAGE_BYTES = 1024,
    CLAIM_WORD_BYTES = 4,
    CLAIM_PAGE_WORDS = CLAIM_PAGE_BYTES / CLAIM_WORD_BYTES,
    CLAIM_PAGE_CHUNKS = CLAIM_PAGE_BYTES / EXEC_CHUNK_BYTES,
    CLAIM_READERS = 5, // the copy engine, and four warpgroups
};

// Each array is NULL until it is needed.
struct ClaimPage {
    uint64_t address;              // in global memory
    Claim *writers;                // by word
    Claim *readers[CLAIM_READERS]; // by chunk, in shared memory only
    Stamp *stores;                 // by chunk: the latest ordinary write, since any task's
};

// NULL if it has not been made. Only the latest few thousand of global memory are kept.
ClaimPage *pages_find(const Async *async, const ExecRegion *region, uint64_t offset);
ClaimPage *pages_make(Async *async, const ExecRegion *region, uint64_t offset);

// Makes one of a page's arrays, if need be.
static inline uint64_t *pages_plane(const Async *async, uint64_t **plane, size_t count)
{
    if (!*plane) {
        room_take(async->order->room, count * sizeof **plane);
        *plane = g_new0(uint64_t, count);
    }
    return *plane;
}

void pages_free_shared(AsyncBlock *block);
void pages_free_global(Async *async);
