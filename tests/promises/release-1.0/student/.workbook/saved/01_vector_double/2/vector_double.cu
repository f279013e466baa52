#include "vector_double.h"

__global__ void times2(const int *a, int *b)
{
    int t = threadIdx.x;
    b[t] = a[t] * 2;
}

cudaError_t vector_double(const int *d_in, int *d_out, size_t n)
{
    if (n > 0) {
        times2<<<1, n>>>(d_in, d_out);
    }
    return cudaSuccess;
}

cudaError_t vector_double_host(const int *in, int *out, size_t n)
{
    if (n == 0)
        return cudaSuccess;
    int *a, *b;
    size_t size = n * sizeof(int);
    cudaMalloc(&a, size);
    cudaMalloc(&b, size);
    cudaMemcpy(a, in, size, cudaMemcpyHostToDevice);
    vector_double(a, b, n);
    cudaError_t result = cudaMemcpy(out, b, size, cudaMemcpyDeviceToHost);
    cudaFree(a);
    cudaFree(b);
    return result;
}
