// Allocates, splits and sums up shadow pages.
#include "sim/check/races/shadow.h"

enum { WORD_SHIFT = 2 };

Shadow *shadow_create(ExecRegion *region)
{
    Buffer *buffer = buffer_of(region);
    const uint64_t count = region->size / SHADOW_PAGE_BYTES + 1;
    if (!room_take(region->room,
                   sizeof(Shadow) + (buffer->blank_pages ? 0 : count * sizeof(void *))))
        return NULL;
    buffer->shadow = g_new(Shadow, 1);
    *buffer->shadow = (Shadow){.region = region,
                               .room = region->room,
                               .pages = buffer->blank_pages ? g_steal_pointer(&buffer->blank_pages)
                                                            : g_new0(ShadowPage *, count),
                               .numbers = g_array_new(false, false, sizeof(uint32_t))};
    buffer->shadowed = &buffer->shadow->region;
    return buffer->shadow;
}

void shadow_forget(Shadow *shadow)
{
    for (guint i = 0; i < shadow->numbers->len; i++) {
        ShadowPage *page =
            g_steal_pointer(&shadow->pages[g_array_index(shadow->numbers, uint32_t, i)]);
        for (int class = 0; class < ACCESS_CLASSES; class++)
            for (int slot = 0; slot < SHADOW_SLOTS; slot++)
                g_free(page->planes[class][slot]);
        g_free(page);
    }
    g_array_set_size(shadow->numbers, 0);
    g_clear_pointer(&shadow->released, g_hash_table_unref);
    g_clear_pointer(&shadow->agreed, g_hash_table_unref);
    shadow->last_plain_read = 0;
    shadow->signals_host = false;
}

void shadow_destroy(void *shadow)
{
    Shadow *self = shadow;
    shadow_forget(self);
    if (self->region) {
        buffer_of(self->region)->shadow = NULL;
        buffer_of(self->region)->blank_pages = g_steal_pointer(&self->pages);
    }
    g_array_unref(self->numbers);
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
            room_take(page->room, cells * sizeof(Stamp));
            Stamp *narrow = page->planes[class][slot] = g_new(Stamp, cells);
            for (uint32_t cell = 0; cell < cells; cell++)
                narrow[cell] = wide[cell >> (page->cell_shift - cell_shift)];
        }
    }
    page->cell_shift = cell_shift;
}

ShadowPage *shadow_prepare_page(Shadow *shadow, uint64_t offset, uint32_t size)
{
    const uint32_t number = (uint32_t)(offset / SHADOW_PAGE_BYTES);
    ShadowPage *page = shadow->pages[number];
    if (!page) {
        room_take(shadow->room, sizeof(ShadowPage));
        page = shadow->pages[number] = g_new0(ShadowPage, 1);
        page->room = shadow->room;
        // Registered host memory may start anywhere, and then its words are not the page's.
        page->cell_shift = shadow->region->base % (1 << WORD_SHIFT) ? 0 : WORD_SHIFT;
        g_array_append_val(shadow->numbers, number);
        if (shadow->reach)
            ++*shadow->reach;
    }
    if (size >> page->cell_shift == 0)
        split_cells(page, size / 2);
    return page;
}

Stamp *shadow_add_plane(ShadowPage *page, AccessClass class, int slot)
{
    const uint32_t cells = SHADOW_PAGE_BYTES >> page->cell_shift;
    room_take(page->room, cells * sizeof(Stamp));
    page->classes |= 1U << class;
    return page->planes[class][slot] = g_new0(Stamp, cells);
}

static int compare_numbers(const void *first, const void *second)
{
    const uint32_t a = *(const uint32_t *)first;
    const uint32_t b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

GArray *shadow_ranges(Shadow *shadow, AccessClass class)
{
    GArray *ranges = NULL;
    g_array_sort(shadow->numbers, compare_numbers);
    for (guint i = 0; i < shadow->numbers->len && !shadow->room->error; i++) {
        const uint64_t number = g_array_index(shadow->numbers, uint32_t, i);
        const ShadowPage *page = shadow->pages[number];
        const Stamp *plane = page->planes[class][0];
        const uint64_t cells = plane ? (uint64_t)SHADOW_PAGE_BYTES >> page->cell_shift : 0;
        for (uint64_t cell = 0; cell < cells; cell++) {
            if (!plane[cell])
                continue;
            const uint64_t first = cell;
            while (cell < cells && plane[cell])
                cell++;
            if (!ranges)
                ranges = g_array_new(false, false, sizeof(ByteRange));
            room_take_entry(shadow->room, ranges->len, sizeof(ByteRange));
            ranges_append(ranges, number * SHADOW_PAGE_BYTES + (first << page->cell_shift),
                          number * SHADOW_PAGE_BYTES + (cell << page->cell_shift));
        }
    }
    return ranges;
}
