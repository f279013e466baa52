#include "separable_filter.h"

__constant__ float sweep_taps[33];

__global__ void sweep(const float *s, float *d, int w, int h, int r, bool down)
{
    int x = blockIdx.x * 64 + threadIdx.x, y = blockIdx.y;
    if (x >= w)
        return;
    float v = 0;
    for (unsigned k = 0; k <= 2u * r; k++)
        v += sweep_taps[k] *
             (down ? s[min(y + k - r, h - 1u) * w + x] : s[y * w + min(x + k - r, w - 1u)]);
    d[y * w + x] = v;
}

cudaError_t separable_filter(const float *d_in, float *d_out, float *d_scratch, int width,
                             int height, const float *taps, int radius)
{
    if (!width || !height)
        return cudaSuccess;
    cudaMemcpyToSymbol(sweep_taps, taps, 8 * radius + 4);
    dim3 grid((width + 63) / 64, height);
    sweep<<<grid, 64>>>(d_in, d_scratch, width, height, radius, false);
    sweep<<<grid, 64>>>(d_scratch, d_out, width, height, radius, true);
    return cudaGetLastError();
}
