// Allocates, splits and sums up shadow pages.
#include "sim/check/shadow.h"

enum { WORD_SHIFT = 2 };

Shadow *shadow_create(ExecRegion *region)
{
    Shadow *shadow = g_new0(Shadow, 1);
    shadow->region = region;
    shadow->pages = g_new0(ShadowPage *, region->size / SHADOW_PAGE_BYTES + 1);
    shadow->first_page = UINT64_MAX;
    buffer_of(region)->shadow = shadow;
    return shadow;
}

void shadow_forget(Shadow *shadow)
{
    for (uint64_t number = shadow->first_page; number < shadow->end_page; number++) {
        ShadowPage *page = shadow->pages[number];
        for (int class = 0; page && class < ACCESS_CLASSES; class++)
            for (int slot = 0; slot < SHADOW_SLOTS; slot++)
                g_free(page->planes[class][slot]);
        g_free(page);
        shadow->pages[number] = NULL;
    }
    if (shadow->released)
        g_hash_table_unref(shadow->released);
    if (shadow->agreed)
        g_hash_table_unref(shadow->agreed);
    *shadow = (Shadow){.region = shadow->region, .pages = shadow->pages, .first_page = UINT64_MAX};
}

void shadow_destroy(void *shadow)
{
    Shadow *self = shadow;
    if (self->region)
        buffer_of(self->region)->shadow = NULL;
    shadow_forget(self);
    g_free(self->pages);
    g_free(self);
}

static void split_cells(ShadowPage *page, uint32_t cell_shift)
{
    const uint32_t cells = SHADOW_PAGE_BYTES >> cell_shift;
    for (int class = 0; class < ACCESS_CLASSES; class++) {
        for (int slot = 0; slot < SHADOW_SLOTS; slot++) {
            g_autofree Stamp *wide = page->planes[class][slot];
            if (!wide)
                continue;
            Stamp *narrow = page->planes[class][slot] = g_new(Stamp, cells);
            for (uint32_t cell = 0; cell < cells; cell++)
                narrow[cell] = wide[cell >> (page->cell_shift - cell_shift)];
        }
    }
    page->cell_shift = cell_shift;
}

ShadowPage *shadow_prepare_page(Shadow *shadow, uint64_t offset, uint32_t size)
{
    const uint64_t number = offset / SHADOW_PAGE_BYTES;
    ShadowPage *page = shadow->pages[number];
    if (!page) {
        page = shadow->pages[number] = g_new0(ShadowPage, 1);
        // Registered host memory may start anywhere, and then its words are not the page's.
        page->cell_shift = shadow->region->base % (1 << WORD_SHIFT) ? 0 : WORD_SHIFT;
        shadow->first_page = MIN(shadow->first_page, number);
        shadow->end_page = MAX(shadow->end_page, number + 1);
    }
    if (size >> page->cell_shift == 0)
        split_cells(page, size / 2);
    return page;
}

Stamp *shadow_add_plane(ShadowPage *page, AccessClass class, int slot)
{
    page->classes |= 1U << class;
    return page->planes[class][slot] = g_new0(Stamp, SHADOW_PAGE_BYTES >> page->cell_shift);
}

void ranges_append(GArray *ranges, uint64_t begin, uint64_t end)
{
    ByteRange *last = ranges->len ? &g_array_index(ranges, ByteRange, ranges->len - 1) : NULL;
    if (last && last->end == begin) {
        last->end = end;
    } else {
        const ByteRange range = {begin, end};
        g_array_append_val(ranges, range);
    }
}

GArray *shadow_ranges(const Shadow *shadow, AccessClass class)
{
    GArray *ranges = NULL;
    for (uint64_t number = shadow->first_page; number < shadow->end_page; number++) {
        const ShadowPage *page = shadow->pages[number];
        const Stamp *plane = page ? page->planes[class][0] : NULL;
        const uint64_t cells = plane ? (uint64_t)SHADOW_PAGE_BYTES >> page->cell_shift : 0;
        for (uint64_t cell = 0; cell < cells; cell++) {
            if (!plane[cell])
                continue;
            const uint64_t first = cell;
            while (cell < cells && plane[cell])
                cell++;
            if (!ranges)
                ranges = g_array_new(false, false, sizeof(ByteRange));
            ranges_append(ranges, number * SHADOW_PAGE_BYTES + (first << page->cell_shift),
                          number * SHADOW_PAGE_BYTES + (cell << page->cell_shift));
        }
    }
    return ranges;
}
