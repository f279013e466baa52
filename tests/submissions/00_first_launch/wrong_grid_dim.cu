#include "first_launch.h"

__global__ void fill(int *result)
{
    int id = blockIdx.x * gridDim.x + threadIdx.x;
    result[id] = id;
}

cudaError_t first_launch(int *d_out, int blocks, int threads_per_block)
{
    if (blocks < 1 || threads_per_block < 1)
        return cudaSuccess;
    fill<<<blocks, threads_per_block>>>(d_out);
    return cudaPeekAtLastError();
}
