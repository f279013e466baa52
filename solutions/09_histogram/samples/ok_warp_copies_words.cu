#include "histogram.h"

__global__ void count(const uint8_t *in, unsigned *bins, size_t n)
{
    __shared__ unsigned copies[4][256];
    unsigned *mine = copies[threadIdx.x / 32];
    for (unsigned bin = threadIdx.x % 32; bin < 256; bin += 32)
        mine[bin] = 0;
    __syncwarp();
    const size_t start = blockIdx.x * blockDim.x + threadIdx.x;
    for (size_t i = start; i < n / 4; i += gridDim.x * blockDim.x) {
        const unsigned word = ((const unsigned *)in)[i];
        for (int shift = 0; shift < 32; shift += 8)
            atomicAdd(&mine[word >> shift & 255], 1);
    }
    if (start < n % 4)
        atomicAdd(&mine[in[n - 1 - start]], 1);
    __syncthreads();
    for (unsigned bin = threadIdx.x; bin < 256; bin += 128)
        atomicAdd(&bins[bin], copies[0][bin] + copies[1][bin] + copies[2][bin] + copies[3][bin]);
}

cudaError_t histogram(const uint8_t *d_in, unsigned int *d_bins, size_t n)
{
    cudaMemset(d_bins, 0, HISTOGRAM_BINS * sizeof(unsigned));
    count<<<n / 16384 + 1, 128>>>(d_in, d_bins, n);
    return cudaGetLastError();
}
