#include "first_launch.h"

__global__ void write_indices(int *out)
{
    int me = threadIdx.x + blockIdx.x * blockDim.x;
    out[me] = me;
}

cudaError_t first_launch(int *d_out, int blocks, int threads_per_block)
{
    write_indices<<<blocks, threads_per_block>>>(d_out);
    return cudaGetLastError();
}
