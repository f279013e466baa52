#include "first_launch.h"

__global__ void mark(int *cells)
{
    cells[blockIdx.x * blockDim.x + threadIdx.x] = threadIdx.x;
}

cudaError_t first_launch(int *d_out, int blocks, int threads_per_block)
{
    if (blocks > 0 && threads_per_block > 0)
        mark<<<blocks, threads_per_block>>>(d_out);
    return cudaGetLastError();
}
