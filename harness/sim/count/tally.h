// The counts of each source line.
#pragma once

#include "sim/counts.h"

#include <glib.h>

typedef struct {
    GArray *lines;       // SimLine, in the order first seen
    GHashTable *indexes; // SimLocation -> 1 + index
} Tally;

Tally *tally_create(void);
void tally_destroy(Tally *tally);
void tally_clear(Tally *tally);

// Adds the line if it is new, which may move the others.
uint32_t tally_index(Tally *tally, SimLocation where);

static inline SimLine *tally_at(const Tally *tally, uint32_t index)
{
    return &g_array_index(tally->lines, SimLine, index);
}

SimCounts *tally_counts(Tally *tally, SimLocation where);
