#include "vector_double.h"

__global__ void scale(const int *u, int *v, size_t len)
{
    size_t at = threadIdx.x + 256 * (size_t)blockIdx.x;
    if (at < len)
        v[at] = 2 * u[at];
}

cudaError_t vector_double(const int *d_in, int *d_out, size_t n)
{
    scale<<<(n < 256 ? 1 : n / 256), 256>>>(d_in, d_out, n);
    return cudaGetLastError();
}

cudaError_t vector_double_host(const int *in, int *out, size_t n)
{
    if (n == 0)
        return cudaSuccess;
    int *u, *v;
    cudaMalloc(&u, 4 * n);
    cudaMalloc(&v, 4 * n);
    cudaMemcpy(u, in, 4 * n, cudaMemcpyHostToDevice);
    vector_double(u, v, n);
    cudaMemcpy(out, v, 4 * n, cudaMemcpyDeviceToHost);
    cudaFree(u);
    return cudaFree(v);
}
