// Chapter 2, as the lesson teaches it: a two-dimensional grid with one thread for each pixel.
#include "grayscale.h"

// A block is one warp wide, so each warp takes 32 neighbouring pixels of one row.
enum { BLOCK_WIDTH = 32, BLOCK_HEIGHT = 8 };

__global__ void convert_pixels(const uint8_t *bgr, uint8_t *gray, int width, int height)
{
    const int x = (int)(blockIdx.x * blockDim.x + threadIdx.x);
    const int y = (int)(blockIdx.y * blockDim.y + threadIdx.y);
    if (x >= width || y >= height)
        return;

    const size_t pixel = (size_t)y * width + x;
    const uint8_t *colour = bgr + 3 * pixel;
    // The f keeps the sum in float: most cards are many times slower at double.
    const float level =
        0.114f * (float)colour[0] + 0.587f * (float)colour[1] + 0.299f * (float)colour[2];
    gray[pixel] = (uint8_t)rintf(level);
}

cudaError_t grayscale(const uint8_t *d_bgr, uint8_t *d_gray, int width, int height)
{
    if (width == 0 || height == 0)
        return cudaSuccess;
    const dim3 block(BLOCK_WIDTH, BLOCK_HEIGHT);
    const dim3 grid((width + BLOCK_WIDTH - 1) / BLOCK_WIDTH,
                    (height + BLOCK_HEIGHT - 1) / BLOCK_HEIGHT);
    convert_pixels<<<grid, block>>>(d_bgr, d_gray, width, height);
    return cudaGetLastError();
}
