#include "vector_double.h"

__global__ void doubleKernel(const int *in, int *out, size_t n)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = 2 * in[i];
}

cudaError_t vector_double(const int *d_in, int *d_out, size_t n)
{
    if (n == 0)
        return cudaSuccess;
    const int threads = 256;
    unsigned blocks = (unsigned)((n + threads - 1) / threads);
    doubleKernel<<<blocks, threads>>>(d_in, d_out, n);
    return cudaGetLastError();
}

cudaError_t vector_double_host(const int *in, int *out, size_t n)
{
    if (n == 0)
        return cudaSuccess;
    size_t bytes = n * sizeof(int);
    int *d_in = NULL, *d_out = NULL;
    cudaError_t err = cudaMalloc(&d_in, bytes);
    if (err == cudaSuccess)
        err = cudaMalloc(&d_out, bytes);
    if (err == cudaSuccess)
        err = cudaMemcpy(d_in, in, bytes, cudaMemcpyHostToDevice);
    if (err == cudaSuccess)
        err = vector_double(d_in, d_out, n);
    if (err == cudaSuccess)
        err = cudaMemcpy(out, d_out, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_in);
    cudaFree(d_out);
    return err;
}
