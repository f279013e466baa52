// Chapter 9 by NVIDIA's library: cub::DeviceHistogram.
#include "histogram.h"

#include "../cub_storage.h"

#include <cub/device/device_histogram.cuh>

cudaError_t histogram(const uint8_t *d_in, unsigned int *d_bins, size_t n)
{
    if (n == 0)
        return cudaMemsetAsync(d_bins, 0, HISTOGRAM_BINS * sizeof *d_bins);

    // CUB counts the bins' edges. The contract's sizes fit an int, for 32-bit indices.
    return run_with_storage([=](void *d_storage, size_t &bytes) {
        return cub::DeviceHistogram::HistogramEven(
            d_storage, bytes, d_in, d_bins, HISTOGRAM_BINS + 1, 0, (int)HISTOGRAM_BINS, (int)n);
    });
}
