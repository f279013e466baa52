// The card's limits, and what it says of itself.
#pragma once

#include "sim/card.h"
#include "sim/ptx/kernel.h"

#include <cuda_runtime_api.h>

// Those of compute capability 7.5.
enum {
    CARD_MAJOR = 7,
    CARD_MINOR = 5,
    CARD_BLOCK_THREADS = 1024,
    CARD_BLOCK_DEPTH = 64,
    CARD_GRID_HEIGHT = 65535,
    CARD_SHARED_BYTES = 48 << 10,
    CARD_SHARED_OPT_IN_BYTES = 64 << 10,
    CARD_CONSTANT_BYTES = 64 << 10,
    CARD_MULTIPROCESSOR_THREADS = 1024,
    CARD_MULTIPROCESSOR_BLOCKS = 16,
    CARD_PITCH_ALIGNMENT = 512,
    CARD_GREATEST_PRIORITY = -5,
};

void properties_fill(const SimCardOptions *options, struct cudaDeviceProp *properties);
// False if there is no such attribute.
bool properties_attribute(const SimCardOptions *options, int attribute, int *value);

uint32_t most_threads(const PtxKernel *kernel);
uint32_t blocks_per_multiprocessor(const PtxKernel *kernel, uint64_t threads,
                                   uint64_t dynamic_shared_bytes);
