// Chapter 9: count how often each byte value occurs.
// Check: ./workbook grade 09    Stuck: ./workbook hint 09
#include "histogram.h"

__global__ void count_bytes(const uint8_t *in, unsigned int *bins, size_t n)
{
    // TODO 1: give the block a private copy of the bins, ready to count in.

    // TODO 2: count the block's share of the bytes there. Several threads may want the same bin.

    // TODO 3: merge the copy into the result, as the other blocks are doing too.
}

cudaError_t histogram(const uint8_t *d_in, unsigned int *d_bins, size_t n)
{
    // TODO 4: the bins may hold anything, and must be right even when n is 0. Choose how many bytes
    // a block takes, launch the kernel, and return the first error.
    return cudaErrorNotYetImplemented;
}
