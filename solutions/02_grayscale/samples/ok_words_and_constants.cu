#include "grayscale.h"

__constant__ unsigned weights[3] = {7471, 38470, 19595};

static __device__ uint8_t level(unsigned b, unsigned g, unsigned r)
{
    return (uint8_t)((weights[0] * b + weights[1] * g + weights[2] * r + 32768) >> 16);
}

__global__ void quads(const uint8_t *bgr, uint8_t *gray, int pixels)
{
    const int first = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
    if (first + 4 <= pixels) {
        const uchar4 *words = (const uchar4 *)(bgr + 3 * first);
        const uchar4 a = words[0], b = words[1], c = words[2];
        *(uchar4 *)(gray + first) = make_uchar4(level(a.x, a.y, a.z), level(a.w, b.x, b.y),
                                                level(b.z, b.w, c.x), level(c.y, c.z, c.w));
        return;
    }
    for (int p = first; p < pixels; p++)
        gray[p] = level(bgr[3 * p], bgr[3 * p + 1], bgr[3 * p + 2]);
}

cudaError_t grayscale(const uint8_t *d_bgr, uint8_t *d_gray, int width, int height)
{
    quads<<<width * height / 1024 + 1, 256>>>(d_bgr, d_gray, width * height);
    return cudaGetLastError();
}
