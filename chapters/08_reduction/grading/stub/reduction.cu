// Chapter 8: add up an array.
// Check: ./workbook grade 08    Stuck: ./workbook hint 08
#include "reduction.h"

__global__ void sum_blocks(const int *in, int *total, size_t n)
{
    // TODO 1: have each thread add up its share of the array. Some threads may have no share.

    // TODO 2: combine the threads' sums in a tree, until one thread holds the block's.

    // TODO 3: add the block's sum to the total, which other blocks are adding to as well.
}

cudaError_t reduce_sum(const int *d_in, int *d_sum, size_t n)
{
    // TODO 4: *d_sum may hold anything, and must be right even when n is 0. Launch the kernel, and
    // return the first error.
    return cudaErrorNotYetImplemented;
}
