// Chapter 4, tuned: larger tiles, taken in the output's order and cut at its sector boundaries.
//
// Memory moves in sectors of 32 bytes, and a store that fills only part of one costs far more than
// a load that uses only part. So wherever the two sides cannot both be tidy, the stores win.
#include "transpose_coalesced.h"

// The larger a tile, the longer the runs of neighbouring addresses on both sides, and the more
// loads each thread has under way.
constexpr int TILE = 64;
constexpr int BLOCK_ROWS = 8;
constexpr int THREADS = TILE * BLOCK_ROWS;
constexpr int SECTOR = 8; // floats

// Unless the height is a multiple of SECTOR, each output row starts at a different place within a
// sector, and square tiles would share a sector at each end of every run that they store. Instead,
// each run slides back to the boundary before it:
//
//     output row 0   |........|........|..     A bar is where one tile ends and the next begins,
//     output row 1   .......|........|....     always at a multiple of 32 bytes.
//     output row 2   ......|........|.....
//
// For that a tile also loads the OVERLAP input rows above it. OVERLAP is SECTOR, or 0 when no run
// needs to slide.
template <int OVERLAP>
__global__ void __launch_bounds__(THREADS)
    transpose_tiles(const float *__restrict__ in, float *__restrict__ out, int width, int height)
{
    constexpr int LOADS = (TILE + OVERLAP) / BLOCK_ROWS;
    // The spare column puts the elements of a column in different banks.
    __shared__ float tile[TILE + OVERLAP][TILE + 1];

    // Blocks start roughly in order of blockIdx.x. Running it down the input, which is along the
    // output, makes blocks that run together store to neighbouring addresses.
    const int first_x = (int)blockIdx.y * TILE;
    const int first_y = (int)blockIdx.x * TILE - OVERLAP;
    const int tx = (int)threadIdx.x;
    const int ty = (int)threadIdx.y;

    // All the loads are issued before any is used, so a thread waits for memory only once.
    float values[LOADS];
#pragma unroll
    for (int i = 0; i < LOADS; i++) {
        const int x = first_x + tx;
        const int y = first_y + ty + i * BLOCK_ROWS;
        values[i] = x < width && y >= 0 && y < height ? in[(size_t)y * width + x] : 0.0f;
    }
#pragma unroll
    for (int i = 0; i < LOADS; i++)
        tile[ty + i * BLOCK_ROWS][tx] = values[i];

    __syncthreads(); // each thread stores elements that others loaded

#pragma unroll
    for (int i = 0; i < TILE / BLOCK_ROWS; i++) {
        const int column = ty + i * BLOCK_ROWS;
        const int x = first_x + column;
        const size_t row_start = (size_t)x * height;
        const int slide = OVERLAP == 0 ? 0 : (int)(row_start % SECTOR);
        const int row = OVERLAP - slide + tx;
        const int y = first_y + row;
        if (x < width && y >= 0 && y < height)
            out[row_start + y] = tile[row][column];
    }
}

template <int OVERLAP> static void launch(const float *d_in, float *d_out, int width, int height)
{
    // Sliding back uncovers the end of a row, which may then need one more tile.
    const dim3 grid((height + OVERLAP + TILE - 1) / TILE, (width + TILE - 1) / TILE);
    transpose_tiles<OVERLAP><<<grid, dim3(TILE, BLOCK_ROWS)>>>(d_in, d_out, width, height);
}

cudaError_t transpose_coalesced(const float *d_in, float *d_out, int width, int height)
{
    if (width == 0 || height == 0)
        return cudaSuccess;

    if (height % SECTOR == 0)
        launch<0>(d_in, d_out, width, height);
    else
        launch<SECTOR>(d_in, d_out, width, height);
    return cudaGetLastError();
}
