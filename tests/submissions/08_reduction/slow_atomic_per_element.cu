#include "reduction.h"

__global__ void sum(const int *in, int *total, size_t n)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(total, in[i]);
}

cudaError_t reduce_sum(const int *d_in, int *d_sum, size_t n)
{
    cudaMemset(d_sum, 0, sizeof(int));
    if (n > 0)
        sum<<<(n + 255) / 256, 256>>>(d_in, d_sum, n);
    return cudaGetLastError();
}
