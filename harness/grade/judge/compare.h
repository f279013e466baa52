// Compares an output with the oracle's, and describes how a wrong one is wrong.
#pragma once

#include "grade/contract/workload.h"
#include "report/result.h"

typedef struct {
    const Buffer *buffer;
    const void *actual;
    const void *expected;
    size_t row_step; // other rows need only have been written
    uint8_t poison;
    const void *given; // what a buffer that is in place held before the call, in place of poison
} Comparison;

Comparison comparison_of(const Workload *workload, size_t index, const void *actual);
bool output_is_right(const Comparison *comparison);

// The rest are for an output that is not right.

// "`d_out[37]` (row 1, column 5) is 4 and should be 8. ..." The caller frees it.
char *output_describe_first_error(const Comparison *comparison);

// The pattern in where it is wrong, such as "tail-unwritten", or NULL. `*sentence` says it in
// words, and the caller frees it.
const char *output_find_pattern(const Comparison *comparison, char **sentence);

OutputMap *output_draw_map(const Comparison *comparison);
