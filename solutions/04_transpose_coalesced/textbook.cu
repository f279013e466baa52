// Chapter 4, as the lesson teaches it: each block turns one tile round in shared memory.
#include "transpose_coalesced.h"

// A tile is one warp wide. A block has fewer rows than its tile, so each thread moves four elements
// and has four loads under way at once.
enum { TILE = 32, BLOCK_ROWS = 8 };

__global__ void transpose_tiles(const float *in, float *out, int width, int height)
{
    // The spare column starts each row one bank further on, so a column spans all 32 banks.
    __shared__ float tile[TILE][TILE + 1];
    const int left = (int)blockIdx.x * TILE;
    const int top = (int)blockIdx.y * TILE;
    const int lane = (int)threadIdx.x;

    const int in_x = left + lane;
    for (int step = 0; step < TILE; step += BLOCK_ROWS) {
        const int row = step + (int)threadIdx.y;
        const int in_y = top + row;
        if (in_x < width && in_y < height)
            tile[row][lane] = in[(size_t)in_y * width + in_x];
    }

    __syncthreads(); // each thread now reads elements that other warps wrote

    // The tile's corner is mirrored, but lanes still run along a row, now of the output.
    const int out_x = top + lane;
    for (int step = 0; step < TILE; step += BLOCK_ROWS) {
        const int column = step + (int)threadIdx.y;
        const int out_y = left + column;
        if (out_x < height && out_y < width)
            out[(size_t)out_y * height + out_x] = tile[lane][column];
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
