// Finds a line's counts by its location.
#include "sim/count/tally.h"

static guint hash_location(const void *key)
{
    const SimLocation *where = key;
    return g_direct_hash(where->file) ^ where->line;
}

static gboolean equal_locations(const void *a, const void *b)
{
    return sim_same_line(*(const SimLocation *)a, *(const SimLocation *)b);
}

Tally *tally_create(void)
{
    Tally *tally = g_new(Tally, 1);
    tally->lines = g_array_new(false, true, sizeof(SimLine));
    tally->indexes = g_hash_table_new_full(hash_location, equal_locations, g_free, NULL);
    return tally;
}

void tally_destroy(Tally *tally)
{
    if (!tally)
        return;
    g_array_unref(tally->lines);
    g_hash_table_unref(tally->indexes);
    g_free(tally);
}

void tally_clear(Tally *tally)
{
    g_array_set_size(tally->lines, 0);
    g_hash_table_remove_all(tally->indexes);
}

uint32_t tally_index(Tally *tally, SimLocation where)
{
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(tally->indexes, &where));
    if (!number) {
        number = tally->lines->len + 1;
        g_array_set_size(tally->lines, number);
        tally_at(tally, number - 1)->where = where;
        g_hash_table_insert(tally->indexes, g_memdup2(&where, sizeof where),
                            GUINT_TO_POINTER(number));
    }
    return number - 1;
}

SimCounts *tally_counts(Tally *tally, SimLocation where)
{
    const uint32_t index = tally_index(tally, where);
    return &tally_at(tally, index)->counts;
}
