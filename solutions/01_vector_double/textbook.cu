// Chapter 1, as the lesson teaches it: one thread for each element.
#include "vector_double.h"

enum { BLOCK_THREADS = 256 };

__global__ void double_elements(const int *in, int *out, size_t n)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) // the last block may reach past the end
        out[i] = 2 * in[i];
}

cudaError_t vector_double(const int *d_in, int *d_out, size_t n)
{
    if (n == 0) // a grid of no blocks is an error
        return cudaSuccess;
    const unsigned blocks = (unsigned)((n + BLOCK_THREADS - 1) / BLOCK_THREADS);
    double_elements<<<blocks, BLOCK_THREADS>>>(d_in, d_out, n);
    return cudaGetLastError();
}

cudaError_t vector_double_host(const int *in, int *out, size_t n)
{
    if (n == 0)
        return cudaSuccess;
    const size_t bytes = n * sizeof(int);
    int *d_in = NULL;
    int *d_out = NULL;

    cudaError_t status = cudaMalloc(&d_in, bytes);
    if (status == cudaSuccess)
        status = cudaMalloc(&d_out, bytes);
    if (status == cudaSuccess)
        status = cudaMemcpy(d_in, in, bytes, cudaMemcpyHostToDevice);
    if (status == cudaSuccess)
        status = vector_double(d_in, d_out, n);
    if (status == cudaSuccess) // this copy waits for the kernel, and reports its faults
        status = cudaMemcpy(out, d_out, bytes, cudaMemcpyDeviceToHost);

    // Every path ends here. Like free, cudaFree accepts NULL.
    cudaFree(d_in);
    cudaFree(d_out);
    return status;
}
