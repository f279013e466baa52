#include "first_launch.h"

__global__ void k(int *a)
{
    a[threadIdx.x] = threadIdx.x;
}

cudaError_t first_launch(int *d_out, int blocks, int threads_per_block)
{
    if (!blocks || !threads_per_block)
        return cudaSuccess;
    k<<<blocks, threads_per_block>>>(d_out);
    return cudaGetLastError();
}
