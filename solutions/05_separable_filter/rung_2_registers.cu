// Columns in registers, and a kernel a radius.
//
// Only an array with constant indices can live in registers. So the radius becomes a template
// parameter, and every loop over the taps unrolls. The shared memory that this frees goes to a
// larger tile, of which less is margin.
#include "separable_filter.h"

// A block reads THREADS columns. It writes all but RADIUS of them at each side.
enum { MAX_RADIUS = 16, THREADS = 256, TILE_HEIGHT = 40, BLOCKS_PER_MULTIPROCESSOR = 3 };

struct Taps {
    float weight[2 * MAX_RADIUS + 1];
};

template <int RADIUS> __device__ float weighted_sum(const float *values, const Taps &taps)
{
    float sum = 0.0f;
#pragma unroll
    for (int k = 0; k <= 2 * RADIUS; k++)
        sum += taps.weight[k] * values[k];
    return sum;
}

// Naming how many blocks must fit on a multiprocessor tells the compiler how many registers it can
// spend. __grid_constant__ lets the kernel pass the taps on by reference without making a copy.
template <int RADIUS>
__global__ void __launch_bounds__(THREADS, BLOCKS_PER_MULTIPROCESSOR)
    filter_tiles(const float *in, float *out, int width, int height,
                 const __grid_constant__ Taps taps)
{
    __shared__ float tile[TILE_HEIGHT][THREADS];
    const int t = (int)threadIdx.x;
    const int x = (int)blockIdx.x * (THREADS - 2 * RADIUS) - RADIUS + t;
    const int first_y = (int)blockIdx.y * TILE_HEIGHT;

    // Each thread has a column to itself. Clamping here keeps border tests out of the sums.
    const float *column = in + min(max(x, 0), width - 1);
    float values[TILE_HEIGHT + 2 * RADIUS];
#pragma unroll
    for (int i = 0; i < TILE_HEIGHT + 2 * RADIUS; i++)
        values[i] = column[(size_t)min(max(first_y - RADIUS + i, 0), height - 1) * width];

#pragma unroll
    for (int i = 0; i < TILE_HEIGHT; i++)
        tile[i][t] = weighted_sum<RADIUS>(values + i, taps);

    __syncthreads(); // a row holds a value from every thread

    if (t < RADIUS || t >= THREADS - RADIUS || x >= width)
        return;
#pragma unroll 1 // with a kernel for every radius, more copies would only slow the compiler
    for (int i = 0; i < TILE_HEIGHT && first_y + i < height; i++)
        out[(size_t)(first_y + i) * width + x] = weighted_sum<RADIUS>(&tile[i][t - RADIUS], taps);
}

// Counts down from RADIUS to the kernel that was compiled for `radius`.
template <int RADIUS>
static void launch(const float *d_in, float *d_out, int width, int height, const Taps &taps,
                   int radius)
{
    if (radius == RADIUS) {
        const int tile_width = THREADS - 2 * RADIUS;
        const dim3 grid((width + tile_width - 1) / tile_width,
                        (height + TILE_HEIGHT - 1) / TILE_HEIGHT);
        filter_tiles<RADIUS><<<grid, THREADS>>>(d_in, d_out, width, height, taps);
    } else if constexpr (RADIUS > 0) {
        launch<RADIUS - 1>(d_in, d_out, width, height, taps, radius);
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
    launch<MAX_RADIUS>(d_in, d_out, width, height, by_value, radius);
    return cudaGetLastError();
}
