// Tiles of 64 x 64, loaded all at once.
//
// The larger a tile, the longer the runs of neighbouring addresses on both sides, and the more
// loads each thread has under way.
#include "transpose_coalesced.h"

enum { TILE = 64, BLOCK_ROWS = 8, LOADS = TILE / BLOCK_ROWS };

__global__ void transpose_tiles(const float *in, float *out, int width, int height)
{
    // The spare column starts each row one bank further on, so a column spans all 32 banks.
    __shared__ float tile[TILE][TILE + 1];
    const int left = (int)blockIdx.x * TILE;
    const int top = (int)blockIdx.y * TILE;
    const int tx = (int)threadIdx.x;
    const int ty = (int)threadIdx.y;

    // All the loads are issued before any is used, so a thread waits for memory only once.
    const int in_x = left + tx;
    float values[LOADS];
#pragma unroll
    for (int i = 0; i < LOADS; i++) {
        const int in_y = top + ty + i * BLOCK_ROWS;
        values[i] = in_x < width && in_y < height ? in[(size_t)in_y * width + in_x] : 0.0f;
    }
#pragma unroll
    for (int i = 0; i < LOADS; i++)
        tile[ty + i * BLOCK_ROWS][tx] = values[i];

    __syncthreads(); // each thread now reads elements that other warps wrote

    // The tile's corner is mirrored, but lanes still run along a row, now of the output.
    const int out_x = top + tx;
#pragma unroll
    for (int i = 0; i < LOADS; i++) {
        const int column = ty + i * BLOCK_ROWS;
        const int out_y = left + column;
        if (out_x < height && out_y < width)
            out[(size_t)out_y * height + out_x] = tile[tx][column];
    }
}

cudaError_t transpose_coalesced(const float *d_in, float *d_out, int width, int height)
{
    if (width == 0 || height == 0)
        return cudaSuccess;
    const dim3 tiles((width + TILE - 1) / TILE, (height + TILE - 1) / TILE);
    transpose_tiles<<<tiles, dim3(TILE, BLOCK_ROWS)>>>(d_in, d_out, width, height);
    return cudaGetLastError();
}
