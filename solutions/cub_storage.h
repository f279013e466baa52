// What the peers that call CUB share: temporary storage that is kept from one call to the next.
#pragma once

#include <cuda_runtime.h>

// Runs a CUB algorithm, given as `algorithm(d_storage, bytes)`. With no storage, such an algorithm
// only says how much it needs. Allocating is slow, so that is done only when the need grows.
template <typename Algorithm> static cudaError_t run_with_storage(Algorithm algorithm)
{
    static void *d_storage;
    static size_t capacity;

    size_t bytes = 0;
    cudaError_t status = algorithm(NULL, bytes);
    if (status == cudaSuccess && bytes > capacity) {
        status = cudaFree(d_storage);
        d_storage = NULL;
        if (status == cudaSuccess)
            status = cudaMalloc(&d_storage, bytes);
        capacity = status == cudaSuccess ? bytes : 0;
    }
    return status == cudaSuccess ? algorithm(d_storage, bytes) : status;
}
