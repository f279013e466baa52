#include "grayscale.h"

__global__ void luma(const uchar3 *colour, uint8_t *y, int cols, int rows)
{
    int c = 32 * blockIdx.x + threadIdx.x, r = 32 * blockIdx.y + threadIdx.y;
    if (c < cols && r < rows) {
        uchar3 p = colour[r * cols + c];
        y[r * cols + c] = (114 * p.x + 587 * p.y + 299 * p.z) / 1000;
    }
}

cudaError_t grayscale(const uint8_t *d_bgr, uint8_t *d_gray, int width, int height)
{
    luma<<<dim3(width / 32 + 1, height / 32 + 1), dim3(32, 32)>>>((const uchar3 *)d_bgr, d_gray,
                                                                  width, height);
    return cudaGetLastError();
}
