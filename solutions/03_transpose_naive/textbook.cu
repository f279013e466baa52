// Chapter 3, as the lesson teaches it: each thread moves one element straight to its new place.
#include "transpose_naive.h"

enum { WARP_LANES = 32, BLOCK_ROWS = 8 };

// The grid covers the input, so a warp reads along one row and writes down one column.
__global__ void transpose_elements(const float *in, float *out, int width, int height)
{
    const int column = (int)(blockIdx.x * WARP_LANES + threadIdx.x);
    const int row = (int)(blockIdx.y * BLOCK_ROWS + threadIdx.y);
    if (column < width && row < height)
        out[(size_t)column * height + row] = in[(size_t)row * width + column];
}

cudaError_t transpose_naive(const float *d_in, float *d_out, int width, int height)
{
    if (width == 0 || height == 0)
        return cudaSuccess;
    const dim3 grid((width + WARP_LANES - 1) / WARP_LANES, (height + BLOCK_ROWS - 1) / BLOCK_ROWS);
    transpose_elements<<<grid, dim3(WARP_LANES, BLOCK_ROWS)>>>(d_in, d_out, width, height);
    return cudaGetLastError();
}
