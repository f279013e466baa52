#include "histogram.h"

__global__ void count(const uint8_t *in, unsigned *bins, size_t n)
{
    __shared__ unsigned mine[256];
    if (threadIdx.x < 256)
        mine[threadIdx.x] = 0;
    __syncthreads();
    unsigned value = 0, run = 0;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        if (in[i] != value) {
            atomicAdd(&mine[value], run);
            value = in[i];
            run = 0;
        }
        run++;
    }
    atomicAdd(&mine[value], run);
    __syncthreads();
    if (threadIdx.x < 256 && mine[threadIdx.x] > 0)
        atomicAdd(&bins[threadIdx.x], mine[threadIdx.x]);
}

cudaError_t histogram(const uint8_t *d_in, unsigned int *d_bins, size_t n)
{
    cudaMemset(d_bins, 0, HISTOGRAM_BINS * sizeof(unsigned));
    count<<<n / 65536 + 1, 1024>>>(d_in, d_bins, n);
    return cudaGetLastError();
}
