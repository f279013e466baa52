#include "separable_filter.h"

__constant__ float line_taps[33];

__global__ void line(const float *s, float *d, int w, int h, int r, bool down)
{
    int x = blockIdx.x * 64 + threadIdx.x, y = blockIdx.y;
    if (x >= w)
        return;
    float v = 0;
    for (int i = 0; i <= 2 * r; i++)
        v += line_taps[i] * (down ? s[max(0, min(h - 1, y + i - r)) * w + x]
                                  : s[y * w + max(0, min(w - 1, x + i - r))]);
    d[y * w + x] = v;
}

cudaError_t separable_filter(const float *d_in, float *d_out, float *d_scratch, int width,
                             int height, const float *taps, int radius)
{
    if (!width || !height)
        return cudaSuccess;
    cudaMemcpyToSymbol(line_taps, taps, 8 * radius + 4);
    dim3 grid((width + 63) / 64, height);
    line<<<grid, 64>>>(d_in, d_scratch, width, height, radius, false);
    line<<<grid, 64>>>(d_in, d_out, width, height, radius, true);
    return cudaGetLastError();
}
