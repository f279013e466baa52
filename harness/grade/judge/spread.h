// How errors are spread along one line: the elements of an array, or a matrix's rows or columns.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    size_t length;
    size_t errors;
    size_t first, last; // of the errors
    // If the period is not 0, every error lies in a band that begins `band_start` places into a
    // tile of that many. The band may run on into the next tile.
    size_t period;
    size_t band_start, band_length;
} Spread;

// A flag that is not 0 is an error, and there must be one.
Spread spread_of(const uint8_t *flags, size_t length);

// Says where the errors are, with places called `noun`s: "the last column of each tile of 32".
// NULL if they have no shape. The caller frees it.
char *spread_describe(const Spread *spread, const char *noun);
