#include "first_launch.h"

static __device__ unsigned my_index()
{
    return threadIdx.x + blockDim.x * blockIdx.x;
}

__global__ void number(int *p)
{
    p[my_index()] = (int)my_index();
}

cudaError_t first_launch(int *d_out, int blocks, int threads_per_block)
{
    if (blocks * threads_per_block > 0)
        number<<<dim3(blocks), dim3(threads_per_block)>>>(d_out);
    cudaError_t launched = cudaGetLastError();
    return launched ? launched : cudaDeviceSynchronize();
}
