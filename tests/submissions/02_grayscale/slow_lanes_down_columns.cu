#include "grayscale.h"

__global__ void shade(const uint8_t *src, uint8_t *dst, int w, int h)
{
    int row = blockIdx.x * 32 + threadIdx.x;
    int col = blockIdx.y * 4 + threadIdx.y;
    if (row >= h || col >= w)
        return;
    const uint8_t *p = src + 3 * (row * w + col);
    float v = .114f * p[0] + .587f * p[1] + .299f * p[2];
    dst[row * w + col] = (uint8_t)v;
}

cudaError_t grayscale(const uint8_t *d_bgr, uint8_t *d_gray, int width, int height)
{
    if (width && height)
        shade<<<dim3((height + 31) / 32, (width + 3) / 4), dim3(32, 4)>>>(d_bgr, d_gray, width,
                                                                          height);
    return cudaGetLastError();
}
