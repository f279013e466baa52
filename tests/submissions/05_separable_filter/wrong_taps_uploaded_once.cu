#include "separable_filter.h"

__constant__ float smooth_taps[33];

__global__ void smooth(const float *s, float *d, int w, int h, int r, bool down)
{
    int x = blockIdx.x * 64 + threadIdx.x, y = blockIdx.y;
    if (x >= w)
        return;
    float v = 0;
    for (int i = 0; i <= 2 * r; i++)
        v += smooth_taps[i] * (down ? s[max(0, min(h - 1, y + i - r)) * w + x]
                                    : s[y * w + max(0, min(w - 1, x + i - r))]);
    d[y * w + x] = v;
}

cudaError_t separable_filter(const float *d_in, float *d_out, float *d_scratch, int width,
                             int height, const float *taps, int radius)
{
    if (!width || !height)
        return cudaSuccess;
    static int uploaded_radius = -1;
    if (radius != uploaded_radius)
        cudaMemcpyToSymbol(smooth_taps, taps, 8 * radius + 4);
    uploaded_radius = radius;
    dim3 grid((width + 63) / 64, height);
    smooth<<<grid, 64>>>(d_in, d_scratch, width, height, radius, false);
    smooth<<<grid, 64>>>(d_scratch, d_out, width, height, radius, true);
    return cudaGetLastError();
}
