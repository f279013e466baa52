// Chapter 8 by NVIDIA's library: cub::DeviceReduce.
#include "reduction.h"

#include "../cub_storage.h"

#include <cub/device/device_reduce.cuh>

cudaError_t reduce_sum(const int *d_in, int *d_sum, size_t n)
{
    // The contract's sizes fit an int, which lets CUB use 32-bit indices.
    return run_with_storage([=](void *d_storage, size_t &bytes) {
        return cub::DeviceReduce::Sum(d_storage, bytes, d_in, d_sum, (int)n);
    });
}
