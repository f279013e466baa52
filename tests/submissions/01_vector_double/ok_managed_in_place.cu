#include "vector_double.h"

#include <string.h>

__global__ void add_to_self(const int *x, int *y, int count)
{
    int t = blockIdx.x * 96 + threadIdx.x;
    if (t < count)
        y[t] = x[t] + x[t];
}

cudaError_t vector_double(const int *d_in, int *d_out, size_t n)
{
    if (n)
        add_to_self<<<(n + 95) / 96, 96>>>(d_in, d_out, (int)n);
    return cudaGetLastError();
}

cudaError_t vector_double_host(const int *in, int *out, size_t n)
{
    if (!n)
        return cudaSuccess;
    int *m;
    cudaError_t rc = cudaMallocManaged(&m, n * sizeof *m);
    if (rc != cudaSuccess)
        return rc;
    memcpy(m, in, n * sizeof *m);
    rc = vector_double(m, m, n);
    if (rc == cudaSuccess)
        rc = cudaDeviceSynchronize();
    if (rc == cudaSuccess)
        memcpy(out, m, n * sizeof *m);
    cudaFree(m);
    return rc;
}
