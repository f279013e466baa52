#include "vector_double.h"

__global__ void gain(const int *s, int *t, size_t total)
{
    size_t k = blockDim.x * (size_t)blockIdx.x + threadIdx.x;
    if (k < total)
        t[k] = 2.0f * s[k];
}

cudaError_t vector_double(const int *d_in, int *d_out, size_t n)
{
    gain<<<n / 128 + 1, 128>>>(d_in, d_out, n);
    return cudaGetLastError();
}

cudaError_t vector_double_host(const int *in, int *out, size_t n)
{
    if (n == 0)
        return cudaSuccess;
    int *s, *t;
    cudaMalloc(&s, 4 * n);
    cudaMalloc(&t, 4 * n);
    cudaMemcpy(s, in, 4 * n, cudaMemcpyHostToDevice);
    vector_double(s, t, n);
    cudaMemcpy(out, t, 4 * n, cudaMemcpyDeviceToHost);
    cudaFree(s);
    return cudaFree(t);
}
