#include "first_launch.h"

__global__ void ids(int *v)
{
    int n = blockDim.x * blockIdx.x + threadIdx.x;
    v[n] = n;
}

cudaError_t first_launch(int *d_out, int blocks, int threads_per_block)
{
    if (blocks != 0 && threads_per_block != 0)
        ids<<<threads_per_block, blocks>>>(d_out);
    return cudaSuccess;
}
