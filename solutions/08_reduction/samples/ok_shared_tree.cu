#include "reduction.h"

__global__ void sum(const int *in, int *total, size_t n)
{
    __shared__ int s[256];
    const unsigned t = threadIdx.x;
    const size_t i = (size_t)blockIdx.x * blockDim.x + t;
    s[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (unsigned half = 128; half > 0; half /= 2) {
        if (t < half)
            s[t] += s[t + half];
        __syncthreads();
    }
    if (t == 0)
        atomicAdd(total, s[0]);
}

cudaError_t reduce_sum(const int *d_in, int *d_sum, size_t n)
{
    cudaMemset(d_sum, 0, sizeof(int));
    if (n > 0)
        sum<<<(n + 255) / 256, 256>>>(d_in, d_sum, n);
    return cudaGetLastError();
}
