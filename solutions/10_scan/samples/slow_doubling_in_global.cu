#include "scan.h"

#include <utility>

__global__ void step(const int *from, int *to, size_t gap, size_t n)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        to[i] = from[i] + (i >= gap ? from[i - gap] : 0);
}

cudaError_t exclusive_scan(const int *d_in, int *d_out, int *, size_t n)
{
    if (n == 0)
        return cudaSuccess;
    int *d_from, *d_to;
    cudaMalloc(&d_from, n * sizeof(int));
    cudaMalloc(&d_to, n * sizeof(int));
    cudaMemset(d_from, 0, sizeof(int));
    cudaMemcpy(d_from + 1, d_in, (n - 1) * sizeof(int), cudaMemcpyDeviceToDevice);
    for (size_t gap = 1; gap < n; gap *= 2) {
        step<<<(n + 255) / 256, 256>>>(d_from, d_to, gap, n);
        std::swap(d_from, d_to);
    }
    step<<<(n + 255) / 256, 256>>>(d_from, d_out, n, n);
    cudaFree(d_from);
    cudaFree(d_to);
    return cudaGetLastError();
}
