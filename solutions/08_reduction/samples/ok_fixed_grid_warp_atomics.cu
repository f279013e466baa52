#include "reduction.h"

__global__ void sum(const int *in, int *total, size_t n)
{
    int mine = 0;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        mine += in[i];
    for (int flip = 16; flip > 0; flip >>= 1)
        mine += __shfl_xor_sync(~0U, mine, flip);
    if (threadIdx.x % 32 == 0)
        atomicAdd(total, mine);
}

cudaError_t reduce_sum(const int *d_in, int *d_sum, size_t n)
{
    cudaMemset(d_sum, 0, sizeof(int));
    if (n > 0)
        sum<<<1024, 256>>>(d_in, d_sum, n);
    return cudaGetLastError();
}
