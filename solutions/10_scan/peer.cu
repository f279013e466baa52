// Chapter 10 by NVIDIA's library: cub::DeviceScan.
#include "scan.h"

#include "../cub_storage.h"

#include <cub/device/device_scan.cuh>

cudaError_t exclusive_scan(const int *d_in, int *d_out, int * /* d_scratch */, size_t n)
{
    if (n == 0)
        return cudaSuccess;

    // The contract's sizes fit an int, which lets CUB use 32-bit indices.
    return run_with_storage([=](void *d_storage, size_t &bytes) {
        return cub::DeviceScan::ExclusiveSum(d_storage, bytes, d_in, d_out, (int)n);
    });
}
