// Compares an output with the oracle's, and describes an element that is wrong.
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

// The number of elements if there is none.
size_t output_first_error(const Comparison *comparison);

// Whether an element holds what it did before the call.
bool output_is_as_before(const Comparison *comparison, size_t index);

typedef enum { ELEMENT_RIGHT, ELEMENT_WRONG, ELEMENT_UNWRITTEN } ElementState;

// An ElementState for each element. The caller frees them.
uint8_t *output_states(const Comparison *comparison);

// "The first wrong element, `d_out[37]` (row 1, column 5), is 4, ..." The caller frees it.
char *output_describe_error(const Comparison *comparison, size_t index);
