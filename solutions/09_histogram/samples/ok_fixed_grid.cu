#include "histogram.h"

__global__ void count(const uint8_t *in, unsigned *bins, size_t n)
{
    __shared__ unsigned mine[256];
    mine[threadIdx.x] = 0;
    __syncthreads();
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&mine[in[i]], 1);
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], mine[threadIdx.x]);
}

cudaError_t histogram(const uint8_t *d_in, unsigned int *d_bins, size_t n)
{
    cudaMemset(d_bins, 0, HISTOGRAM_BINS * sizeof(unsigned));
    count<<<1024, 256>>>(d_in, d_bins, n);
    return cudaGetLastError();
}
