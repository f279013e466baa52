// Chapter 0: every thread writes its own index.
// Check: ./workbook grade 00    Stuck: ./workbook hint 00
#include "first_launch.h"

// This runs on the GPU, once in each thread.
__global__ void write_indices(int *out)
{
    // TODO 1: work out this thread's index in the whole grid, and store it at that index of `out`.
}

// This runs on the CPU, once.
cudaError_t first_launch(int *d_out, int blocks, int threads_per_block)
{
    // TODO 2: launch write_indices, unless there is nothing to do. In place of the line below,
    // return the launch status.
    return cudaErrorNotYetImplemented;
}
