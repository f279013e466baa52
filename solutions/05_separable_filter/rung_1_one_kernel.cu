// Both directions in one kernel.
//
// The image crosses the memory bus twice, and not eight times. A block loads a tile with a margin
// all round, filters its columns, and then filters the rows of the result. Columns before rows
// gives the same sums as rows before columns, but for rounding.
#include "separable_filter.h"

// A block reads THREADS columns. It writes all but `radius` of them at each side.
enum { MAX_RADIUS = 16, THREADS = 128, TILE_HEIGHT = 24 };

struct Taps {
    float weight[2 * MAX_RADIUS + 1];
};

__global__ void filter_tiles(const float *in, float *out, int width, int height, Taps taps,
                             int radius)
{
    __shared__ float tile[TILE_HEIGHT + 2 * MAX_RADIUS][THREADS];
    const int t = (int)threadIdx.x;
    const int x = (int)blockIdx.x * (THREADS - 2 * radius) - radius + t;
    const int first_y = (int)blockIdx.y * TILE_HEIGHT;

    // Each thread has a column to itself. Clamping here keeps border tests out of the sums.
    const float *column = in + min(max(x, 0), width - 1);
    for (int i = 0; i < TILE_HEIGHT + 2 * radius; i++)
        tile[i][t] = column[(size_t)min(max(first_y - radius + i, 0), height - 1) * width];

    // A sum replaces the first of its inputs, which no later sum needs.
    for (int i = 0; i < TILE_HEIGHT; i++) {
        float sum = 0.0f;
        for (int k = 0; k <= 2 * radius; k++)
            sum += taps.weight[k] * tile[i + k][t];
        tile[i][t] = sum;
    }

    __syncthreads(); // a row holds a value from every thread

    if (t < radius || t >= THREADS - radius || x >= width)
        return;
    for (int i = 0; i < TILE_HEIGHT && first_y + i < height; i++) {
        float sum = 0.0f;
        for (int k = 0; k <= 2 * radius; k++)
            sum += taps.weight[k] * tile[i][t - radius + k];
        out[(size_t)(first_y + i) * width + x] = sum;
    }
}

cudaError_t separable_filter(const float *d_in, float *d_out, float * /* d_scratch */, int width,
                             int height, const float *taps, int radius)
{
    if (width == 0 || height == 0)
        return cudaSuccess;
    Taps by_value = {};
    for (int k = 0; k <= 2 * radius; k++)
        by_value.weight[k] = taps[k];

    const int tile_width = THREADS - 2 * radius;
    const dim3 grid((width + tile_width - 1) / tile_width,
                    (height + TILE_HEIGHT - 1) / TILE_HEIGHT);
    filter_tiles<<<grid, THREADS>>>(d_in, d_out, width, height, by_value, radius);
    return cudaGetLastError();
}
