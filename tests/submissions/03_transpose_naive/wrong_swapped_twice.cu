#include "transpose_naive.h"

__global__ void flip(const float *m, float *f, int nx, int ny)
{
    int ix = blockIdx.x * 16 + threadIdx.x, iy = blockIdx.y * 16 + threadIdx.y;
    if (ix < nx && iy < ny)
        f[ix * ny + iy] = m[ix * ny + iy];
}

cudaError_t transpose_naive(const float *d_in, float *d_out, int width, int height)
{
    flip<<<dim3(width / 16 + 1, height / 16 + 1), dim3(16, 16)>>>(d_in, d_out, width, height);
    return cudaGetLastError();
}
