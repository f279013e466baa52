#include "transpose_coalesced.h"

__global__ void tr(const float *p, float *q, int n, int m)
{
    __shared__ float b[32][33];
    int u = threadIdx.x, v = threadIdx.y, i = blockIdx.x * 32, j = blockIdx.y * 32;
    if (i + u < n && j + v < m)
        b[v][u] = p[(j + v) * n + i + u];
    __syncthreads();
    if (j + u < m && i + v < n)
        q[(i + v) * m + j + u] = b[u][v];
}

cudaError_t transpose_coalesced(const float *d_in, float *d_out, int width, int height)
{
    tr<<<dim3(max(1, width / 32), max(1, height / 32)), dim3(32, 32)>>>(d_in, d_out, width, height);
    return cudaGetLastError();
}
