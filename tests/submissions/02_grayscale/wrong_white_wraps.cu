#include "grayscale.h"

__global__ void mix(const uint8_t *px, uint8_t *o, int n)
{
    int j = blockIdx.x * 256 + threadIdx.x;
    if (j < n)
        o[j] = (29 * px[3 * j] + 151 * px[3 * j + 1] + 77 * px[3 * j + 2] + 128) >> 8;
}

cudaError_t grayscale(const uint8_t *d_bgr, uint8_t *d_gray, int width, int height)
{
    mix<<<width * height / 256 + 1, 256>>>(d_bgr, d_gray, width * height);
    return cudaGetLastError();
}
