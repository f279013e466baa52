// Chapter 0, as the lesson teaches it.
#include "first_launch.h"

__global__ void write_indices(int *out)
{
    // The threads of all the earlier blocks come first, then the earlier ones of this block.
    const int i = (int)(blockIdx.x * blockDim.x + threadIdx.x);
    out[i] = i;
}

cudaError_t first_launch(int *d_out, int blocks, int threads_per_block)
{
    if (blocks == 0 || threads_per_block == 0) // an empty launch is an error
        return cudaSuccess;
    write_indices<<<blocks, threads_per_block>>>(d_out);
    return cudaGetLastError();
}
