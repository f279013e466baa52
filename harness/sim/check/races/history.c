// Stamps runs into cells, and keeps the accesses that flags and partial masks could tell apart.
#include "sim/check/races/history.h"

// Thousands of threads may share a word, and then each access could be compared with them all.
enum { MOST_EXTRA_STEPS = 1 << 18, EXTRA_LIST_BYTES = ROOM_HASH_ENTRY_BYTES + 64 };

static void *word_key(uint64_t offset)
{
    return GUINT_TO_POINTER(offset % SHADOW_PAGE_BYTES / SHADOW_WORD_BYTES);
}

void history_add_extra(Races *races, Shadow *shadow, ShadowPage *page, Extra extra)
{
    if (races->extra_steps >= MOST_EXTRA_STEPS)
        return;
    races->extra_steps++;
    room_take(shadow->room, EXTRA_LIST_BYTES);
    if (!page->stamps->extras)
        page->stamps->extras =
            g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    GArray *extras = g_hash_table_lookup(page->stamps->extras, word_key(extra.offset));
    if (!extras) {
        extras = g_array_new(false, false, sizeof(Extra));
        g_hash_table_insert(page->stamps->extras, word_key(extra.offset), extras);
    }
    g_array_append_val(extras, extra);
}

GArray *history_extras(const Visit *visit)
{
    if (!visit->page->stamps->extras || visit->races->extra_steps >= MOST_EXTRA_STEPS)
        return NULL;
    GArray *extras = g_hash_table_lookup(visit->page->stamps->extras, word_key(visit->offset));
    visit->races->extra_steps += extras ? extras->len : 0;
    return extras;
}

void history_drop_extras(const Visit *visit)
{
    if (visit->page->stamps->extras && 1U << visit->page->cell_shift == SHADOW_WORD_BYTES)
        g_hash_table_remove(visit->page->stamps->extras, word_key(visit->offset));
}

static void stamp_run(Races *races, Shadow *shadow, ShadowPage *page, const Run *run)
{
    if (run->size >> page->cell_shift == 0)
        shadow_split_cells(shadow, page, run->size);
    const Role role = run->is_write ? ROLE_PLAIN_WRITE : ROLE_PLAIN_READ;
    const uint32_t cells = (uint32_t)run->size >> page->cell_shift;
    // Two lanes of a broadcast say all that the slots can hold of it.
    const uint32_t count =
        run->stride == 0 && !races->order->is_fine ? MIN(run->count, SHADOW_SLOTS) : run->count;
    page->roles |= 1U << role;
    for (uint32_t lane = 0; lane < count; lane++) {
        const uint32_t first = (run->offset + lane * run->stride) >> page->cell_shift;
        for (uint32_t cell = first; cell < first + cells; cell++)
            history_record(races, shadow, page, cell, role, stamp_along(run->first, lane),
                           run->outlook);
    }
}

void history_stamp_runs(Races *races, Shadow *shadow, ShadowPage *page)
{
    if (!page->stamps)
        shadow_add_stamps(shadow, page);
    for (uint32_t i = 0; i < page->run_count; i++)
        stamp_run(races, shadow, page, &page->runs[i]);
    page->run_count = 0;
    page->has_read_runs = false;
}
