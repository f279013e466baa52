#include "vector_double.h"

__global__ void dbl(const int *p, int *q, size_t size)
{
    if (threadIdx.x < size)
        q[threadIdx.x] = p[threadIdx.x] * 2;
}

cudaError_t vector_double(const int *d_in, int *d_out, size_t n)
{
    dbl<<<1, 1024>>>(d_in, d_out, n);
    return cudaGetLastError();
}

cudaError_t vector_double_host(const int *in, int *out, size_t n)
{
    if (n == 0)
        return cudaSuccess;
    int *p, *q;
    cudaMalloc(&p, 4 * n);
    cudaMalloc(&q, 4 * n);
    cudaMemcpy(p, in, 4 * n, cudaMemcpyHostToDevice);
    vector_double(p, q, n);
    cudaMemcpy(out, q, 4 * n, cudaMemcpyDeviceToHost);
    cudaFree(p);
    return cudaFree(q);
}
