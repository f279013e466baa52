#include "grayscale.h"

__global__ void convert(const uint8_t *bgr, uint8_t *gray)
{
    const size_t i = blockIdx.x;
    gray[i] = (29 * bgr[3 * i] + 150 * bgr[3 * i + 1] + 77 * bgr[3 * i + 2] + 128) >> 8;
}

cudaError_t grayscale(const uint8_t *d_bgr, uint8_t *d_gray, int width, int height)
{
    const size_t count = (size_t)width * height;
    if (count == 0)
        return cudaSuccess;
    convert<<<count, 1>>>(d_bgr, d_gray);
    return cudaGetLastError();
}
