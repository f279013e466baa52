// Tells a library's kernels from the user's, and those that compute from those that fill or copy.
#pragma once

#include "sim/check/footprint.h"
#include "sim/counts.h"

// By the kernel's name alone, which is all there is to go by unless it runs with every check.
SimAuthor library_guess_author(const PtxKernel *kernel);

// For a library's launch that ran to its end, by the memory that it used.
SimAuthor library_find_author(const GArray *footprints);
