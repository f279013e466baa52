// Chapter 5, as the lesson teaches it: rows, transpose, rows, transpose back.
#include "separable_filter.h"

enum { MAX_RADIUS = 16, SPAN = 128, TILE = 32, TILE_BLOCK_ROWS = 8 };

struct Taps {
    float weight[2 * MAX_RADIUS + 1];
};

// Block (n, y) has SPAN threads and filters the n-th span of row y. Neighbouring outputs share most
// of their inputs, so the block fetches each input once.
__global__ void filter_rows(const float *in, float *out, int width, Taps taps, int radius)
{
    __shared__ float strip[SPAN + 2 * MAX_RADIUS];
    const size_t row_start = (size_t)blockIdx.y * width;
    const int first = (int)blockIdx.x * SPAN;
    const int outputs = min(SPAN, width - first);
    const int t = (int)threadIdx.x;

    // The strip overhangs the span by the radius at each end, so some threads load twice. Clamping
    // here keeps the border tests out of the sum.
    for (int i = t; i < outputs + 2 * radius; i += SPAN)
        strip[i] = in[row_start + min(max(first + i - radius, 0), width - 1)];

    __syncthreads(); // each sum reads values that other threads loaded

    // Only now may spare threads leave: their loads were needed above.
    if (t >= outputs)
        return;
    float sum = 0.0f;
    for (int k = 0; k <= 2 * radius; k++)
        sum += taps.weight[k] * strip[t + k];
    out[row_start + first + t] = sum;
}

// Chapter 4's tile.
__global__ void transpose_tiles(const float *in, float *out, int width, int height)
{
    __shared__ float tile[TILE][TILE + 1];
    const int2 corner = make_int2((int)blockIdx.x * TILE, (int)blockIdx.y * TILE);
    const int columns_left = width - corner.x;
    const int rows_left = height - corner.y;
    const int lane = (int)threadIdx.x;

    for (int row = (int)threadIdx.y; row < TILE && row < rows_left; row += TILE_BLOCK_ROWS)
        if (lane < columns_left)
            tile[row][lane] = in[(size_t)(corner.y + row) * width + corner.x + lane];
    __syncthreads(); // columns are read by other warps than those that wrote them
    for (int col = (int)threadIdx.y; col < TILE && col < columns_left; col += TILE_BLOCK_ROWS)
        if (lane < rows_left)
            out[(size_t)(corner.x + col) * height + corner.y + lane] = tile[lane][col];
}

// Half of the filter. `d_from` may be `d_to`: the first kernel is done with it before the second
// starts, because launches on one stream run in order.
static cudaError_t filter_and_transpose(const float *d_from, float *d_to, float *d_between,
                                        int width, int height, const Taps &taps, int radius)
{
    const dim3 spans((width + SPAN - 1) / SPAN, height);
    filter_rows<<<spans, SPAN>>>(d_from, d_between, width, taps, radius);
    const cudaError_t status = cudaGetLastError();
    if (status != cudaSuccess)
        return status;

    const dim3 tiles((width + TILE - 1) / TILE, (height + TILE - 1) / TILE);
    transpose_tiles<<<tiles, dim3(TILE, TILE_BLOCK_ROWS)>>>(d_between, d_to, width, height);
    return cudaGetLastError();
}

cudaError_t separable_filter(const float *d_in, float *d_out, float *d_scratch, int width,
                             int height, const float *taps, int radius)
{
    if (width == 0 || height == 0)
        return cudaSuccess;
    Taps by_value = {};
    for (int k = 0; k <= 2 * radius; k++)
        by_value.weight[k] = taps[k];

    const cudaError_t status =
        filter_and_transpose(d_in, d_out, d_scratch, width, height, by_value, radius);
    if (status != cudaSuccess)
        return status;
    // The image now lies on its side, so its rows are the old columns.
    return filter_and_transpose(d_out, d_out, d_scratch, height, width, by_value, radius);
}
