#include "histogram.h"

__global__ void count(const uint8_t *in, unsigned *bins, size_t n)
{
    __shared__ unsigned mine[256];
    mine[threadIdx.x] = 0;
    __syncthreads();
    const size_t first = (blockIdx.x * 256UL + threadIdx.x) * 256;
    for (size_t i = first; i < min(first + 256, n); i++)
        atomicAdd(&mine[in[i]], 1);
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], mine[threadIdx.x]);
}

cudaError_t histogram(const uint8_t *d_in, unsigned int *d_bins, size_t n)
{
    cudaMemset(d_bins, 0, HISTOGRAM_BINS * sizeof(unsigned));
    count<<<n / 65536 + 1, 256>>>(d_in, d_bins, n);
    return cudaGetLastError();
}
