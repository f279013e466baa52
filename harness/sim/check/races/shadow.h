// The latest accesses to each word of a region during one launch. Pages, and the planes within
// them, appear on first use, so an array that is only read, once, costs twice its size.
#pragma once

#include "sim/check/buffer.h"
#include "sim/check/footprint.h"
#include "sim/check/races/order.h"

enum {
    SHADOW_PAGE_BYTES = 1024,
    // Two unordered accesses of a class are enough: a third that follows both of them, if they are
    // as far apart as any, has passed a barrier that covers the others too.
    SHADOW_SLOTS = 2,
};

struct ShadowPage {
    Stamp *planes[ACCESS_CLASSES][SHADOW_SLOTS]; // a stamp for each cell, or NULL
    Room *room;
    uint32_t classes;    // a bit for each that has a plane
    uint32_t cell_shift; // a cell is a word, until a narrower access splits the page's cells
};

struct Shadow {
    ExecRegion *region; // NULL once it has been freed
    Room *room;
    uint64_t *reach; // counts its pages as they appear; may be NULL
    ShadowPage **pages;
    GArray *numbers;      // of the pages in use, as uint32_t
    GHashTable *released; // word number -> Released; NULL while there is none
    GHashTable *agreed;   // for the race checker: who stored the same value as another; or NULL
    Stamp last_plain_read;
    bool signals_host; // a volatile or system-wide write, which a host may be polling for
};

// NULL if there is no room.
Shadow *shadow_create(ExecRegion *region);
void shadow_destroy(void *shadow);
void shadow_forget(Shadow *shadow);

ShadowPage *shadow_prepare_page(Shadow *shadow, uint64_t offset, uint32_t size);
Stamp *shadow_add_plane(ShadowPage *page, AccessClass class, int slot);

// The page of this access, with cells no larger than it.
static inline ShadowPage *shadow_page(Shadow *shadow, uint64_t offset, uint32_t size)
{
    ShadowPage *page = shadow->pages[offset / SHADOW_PAGE_BYTES];
    return page && size >> page->cell_shift ? page : shadow_prepare_page(shadow, offset, size);
}

static inline Stamp *shadow_plane(ShadowPage *page, AccessClass class, int slot)
{
    Stamp *plane = page->planes[class][slot];
    return plane ? plane : shadow_add_plane(page, class, slot);
}

static inline Stamp shadow_stamp(const ShadowPage *page, AccessClass class, int slot, uint32_t cell)
{
    const Stamp *plane = page->planes[class][slot];
    return plane ? plane[cell] : 0;
}

// The bytes that accesses of a class touched, as ascending ByteRanges; NULL if there are none.
GArray *shadow_ranges(Shadow *shadow, AccessClass class);
