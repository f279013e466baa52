// Allocates, splits and empties shadow pages.
#include "sim/check/races/shadow.h"

enum { WORD_SHIFT = 2 };

static uint64_t table_count(uint64_t pages)
{
    return pages / SHADOW_TABLE_PAGES + 1;
}

static void free_stamps(ShadowPage *page)
{
    g_autofree PageStamps *stamps = g_steal_pointer(&page->stamps);
    if (!stamps)
        return;
    for (Role role = 0; role < ROLE_COUNT; role++)
        for (int slot = 0; slot < SHADOW_SLOTS && stamps->planes[role][slot]; slot++)
            g_free(stamps->planes[role][slot]);
    g_clear_pointer(&stamps->extras, g_hash_table_unref);
}

static void clear_page(void *data)
{
    ShadowPage *page = data;
    free_stamps(page);
    g_free(page->runs);
}

Shadow *shadow_create(ExecRegion *region)
{
    Buffer *buffer = buffer_of(region);
    const uint64_t pages = region->size / SHADOW_PAGE_BYTES + 1;
    if (!room_take(region->room, sizeof(Shadow) + table_count(pages) * sizeof(void *)))
        return NULL;
    buffer->shadow = g_new(Shadow, 1);
    *buffer->shadow = (Shadow){.tables = g_new0(ShadowPage *, table_count(pages)),
                               .is_shared = region->space == PTX_SPACE_SHARED,
                               .region = region,
                               .page_count = pages,
                               .room = region->room,
                               .pages = g_ptr_array_new_with_free_func(clear_page)};
    buffer->shadowed = &buffer->shadow->region;
    return buffer->shadow;
}

static void forget_flags(Shadow *shadow)
{
    g_clear_pointer(&shadow->released, g_hash_table_unref);
    g_clear_pointer(&shadow->agreed, g_hash_table_unref);
}

void shadow_destroy(void *shadow)
{
    Shadow *self = shadow;
    if (self->region)
        buffer_of(self->region)->shadow = NULL;
    forget_flags(self);
    g_ptr_array_unref(self->pages);
    for (uint64_t i = 0; i < table_count(self->page_count); i++)
        g_free(self->tables[i]);
    g_free(self->tables);
    g_free(self);
}

// The stamps stay, but their times show that they came before the barrier.
void shadow_settle_page(ShadowPage *page)
{
    page->run_count = page->roles = 0;
    page->written = 0;
    page->has_read_runs = false;
    if (page->stamps)
        g_clear_pointer(&page->stamps->extras, g_hash_table_unref);
}

void shadow_settle(Shadow *shadow)
{
    for (guint i = 0; i < shadow->pages->len; i++)
        shadow_settle_page(g_ptr_array_index(shadow->pages, i));
}

void shadow_forget(Shadow *shadow)
{
    shadow_settle(shadow);
    for (guint i = 0; i < shadow->pages->len; i++) {
        ShadowPage *page = g_ptr_array_index(shadow->pages, i);
        free_stamps(page);
        page->cell_shift = WORD_SHIFT;
    }
    forget_flags(shadow);
}

void shadow_split_cells(Shadow *shadow, ShadowPage *page, uint32_t size)
{
    const uint8_t cell_shift = (uint8_t)(size / 2);
    const uint32_t cells = SHADOW_PAGE_BYTES >> cell_shift;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        for (int slot = 0; slot < SHADOW_SLOTS && page->stamps->planes[role][slot]; slot++) {
            g_autofree Stamp *wide = page->stamps->planes[role][slot];
            room_take(shadow->room, cells * sizeof(Stamp));
            Stamp *narrow = page->stamps->planes[role][slot] = g_new(Stamp, cells);
            for (uint32_t cell = 0; cell < cells; cell++)
                narrow[cell] = wide[cell >> (page->cell_shift - cell_shift)];
        }
    }
    page->cell_shift = cell_shift;
}

ShadowPage *shadow_add_page(Shadow *shadow, uint64_t number)
{
    ShadowPage **table = &shadow->tables[number / SHADOW_TABLE_PAGES];
    if (!*table) {
        const uint64_t pages = MIN(shadow->page_count, (uint64_t)SHADOW_TABLE_PAGES);
        room_take(shadow->room, pages * sizeof(ShadowPage));
        *table = g_new0(ShadowPage, pages);
    }
    ShadowPage *page = &(*table)[number % SHADOW_TABLE_PAGES];
    page->is_used = true;
    // Registered host memory may start anywhere, and then its words are not the page's.
    page->cell_shift = shadow->region->base % SHADOW_WORD_BYTES ? 0 : WORD_SHIFT;
    room_take_entry(shadow->room, shadow->pages->len, sizeof(void *));
    g_ptr_array_add(shadow->pages, page);
    if (shadow->reach)
        ++*shadow->reach;
    return page;
}

void shadow_add_stamps(Shadow *shadow, ShadowPage *page)
{
    room_take(shadow->room, sizeof(PageStamps));
    page->stamps = g_new0(PageStamps, 1);
}

Stamp *shadow_add_plane(Shadow *shadow, ShadowPage *page, Role role, int slot)
{
    const uint32_t cells = SHADOW_PAGE_BYTES >> page->cell_shift;
    room_take(shadow->room, cells * sizeof(Stamp));
    return page->stamps->planes[role][slot] = g_new0(Stamp, cells);
}
