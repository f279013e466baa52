// Large arrays that are about to be filled from end to end.
//
// Getting a page from Linux takes ten times as long as filling it. So while spares are kept, the
// pages of an array that has gone are handed to the next.
#pragma once

#include <stddef.h>

// Zeros, or NULL with errno set.
void *dense_create(size_t size);
void dense_destroy(void *bytes, size_t size);

// These nest, and the last to end gives the spares back.
void dense_begin_keeping(void);
void dense_end_keeping(void);
