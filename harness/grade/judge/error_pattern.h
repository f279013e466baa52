// The pattern in where one output is wrong.
#pragma once

#include "grade/judge/compare.h"

typedef struct {
    const char *name; // such as "tail-unwritten"; NULL if it has none
    char *sentence;   // "only the first 256 of the 300 elements of `d_out` were written"
} ErrorPattern;

// `block_threads` is the size of the blocks that made the output, or 0 if that is not known. The
// caller frees the sentence. `*is_dense` is whether most elements after the first error are errors.
ErrorPattern error_pattern_find(const Comparison *comparison, const uint8_t *states,
                                uint64_t block_threads, bool *is_dense);

OutputMap *error_pattern_draw(const Comparison *comparison, const uint8_t *states);
