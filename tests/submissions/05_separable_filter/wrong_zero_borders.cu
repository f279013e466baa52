#include "separable_filter.h"

__constant__ float blur_taps[33];

__global__ void blur(const float *s, float *d, int w, int h, int r, bool down)
{
    int x = blockIdx.x * 64 + threadIdx.x, y = blockIdx.y;
    if (x >= w)
        return;
    float v = 0;
    for (int o = -r; o <= r; o++) {
        int nx = down ? x : x + o, ny = down ? y + o : y;
        if (nx >= 0 && nx < w && ny >= 0 && ny < h)
            v += blur_taps[o + r] * s[ny * w + nx];
    }
    d[y * w + x] = v;
}

cudaError_t separable_filter(const float *d_in, float *d_out, float *d_scratch, int width,
                             int height, const float *taps, int radius)
{
    if (!width || !height)
        return cudaSuccess;
    cudaMemcpyToSymbol(blur_taps, taps, 8 * radius + 4);
    dim3 grid((width + 63) / 64, height);
    blur<<<grid, 64>>>(d_in, d_scratch, width, height, radius, false);
    blur<<<grid, 64>>>(d_scratch, d_out, width, height, radius, true);
    return cudaGetLastError();
}
