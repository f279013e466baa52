// Chapter 5, tuned: both directions in one kernel, so the image crosses the memory bus only twice.
//
// A block walks down a strip of the image, STEP rows at a time. Each thread filters one column,
// from a window of it that slides through registers. The results meet in shared memory, where the
// block filters them along the rows. Columns before rows gives the same sums as rows before
// columns, but for rounding.
#include "separable_filter.h"

constexpr int MAX_RADIUS = 16;
constexpr int THREADS = 256;     // and so the columns that a block reads
constexpr int STEP = 8;          // rows filtered between barriers
constexpr int STRIP_HEIGHT = 64; // rows that a block writes
constexpr int VECTOR = 4;        // floats in a float4
constexpr int SECTOR = 8;        // floats in the 32 bytes that memory moves at a time

// Passed by value, the taps arrive in constant memory, which a multiply can read with no load.
struct Taps {
    float weight[2 * MAX_RADIUS + 1];
};

// The radius is a template parameter so that every loop over the taps unrolls. Only then is each
// index a constant, and only an array with constant indices can live in registers.
template <int RADIUS> struct Strip {
    // The columns on each side that are read but not written. Rounding up keeps vectors aligned,
    // and stops neighbouring blocks from storing to one sector.
    static constexpr int MARGIN = (RADIUS + SECTOR - 1) / SECTOR * SECTOR;
    static constexpr int WIDTH = THREADS - 2 * MARGIN;
};

template <int RADIUS> __device__ float weighted_sum(const float *values, const Taps &taps)
{
    float sum = 0.0f;
#pragma unroll
    for (int k = 0; k <= 2 * RADIUS; k++)
        sum += taps.weight[k] * values[k];
    return sum;
}

// Loads COUNT elements of a column, from row `first_y` down. Clamping here keeps border tests out
// of the sums.
template <int COUNT>
__device__ void load_column(float *values, const float *column, int first_y, int width, int height)
{
#pragma unroll
    for (int i = 0; i < COUNT; i++)
        values[i] = column[(size_t)min(max(first_y + i, 0), height - 1) * width];
}

// Filters four neighbours in a row of shared memory, the first at `centre`. They have nearly all
// their inputs in common, so each input is loaded once for the four, and four at a time.
template <int RADIUS> __device__ float4 filter_four(const float *centre, const Taps &taps)
{
    constexpr int REACH = (RADIUS + VECTOR - 1) / VECTOR * VECTOR;
    float values[VECTOR + 2 * REACH];
#pragma unroll
    for (int i = 0; i < VECTOR + 2 * REACH; i += VECTOR) {
        const float4 v = *(const float4 *)(centre - REACH + i);
        values[i] = v.x;
        values[i + 1] = v.y;
        values[i + 2] = v.z;
        values[i + 3] = v.w;
    }
    const float *first = values + REACH - RADIUS;
    return make_float4(weighted_sum<RADIUS>(first, taps), weighted_sum<RADIUS>(first + 1, taps),
                       weighted_sum<RADIUS>(first + 2, taps),
                       weighted_sum<RADIUS>(first + 3, taps));
}

// Stores from column x, which is inside the image and a multiple of four.
__device__ void store_four(float *row, int x, int width, float4 v)
{
    if (width % VECTOR == 0) { // then every row is aligned, and ends with a whole vector
        *(float4 *)(row + x) = v;
        return;
    }
    row[x] = v.x;
    if (x + 1 < width)
        row[x + 1] = v.y;
    if (x + 2 < width)
        row[x + 2] = v.z;
    if (x + 3 < width)
        row[x + 3] = v.w;
}

template <int RADIUS>
__global__ void __launch_bounds__(THREADS)
    filter_strips(const float *__restrict__ in, float *__restrict__ out, int width, int height,
                  const __grid_constant__ Taps taps)
{
    constexpr int MARGIN = Strip<RADIUS>::MARGIN;
    constexpr int WIDTH = Strip<RADIUS>::WIDTH;
    __shared__ __align__(16) float rows[STEP][THREADS];

    const int t = (int)threadIdx.x;
    const int first_x = (int)blockIdx.x * WIDTH;
    const int first_y = (int)blockIdx.y * STRIP_HEIGHT;
    const int end_y = min(first_y + STRIP_HEIGHT, height);
    const float *column = in + min(max(first_x - MARGIN + t, 0), width - 1);

    // Along the rows a thread takes four columns, so the block covers four rows at a time.
    const int row_x = t % (THREADS / VECTOR) * VECTOR;
    const int row_y = t / (THREADS / VECTOR);
    const bool writes = row_x < WIDTH && first_x + row_x < width;

    float window[STEP + 2 * RADIUS]; // the column, from row y - RADIUS down
    load_column<STEP + 2 * RADIUS>(window, column, first_y - RADIUS, width, height);

    for (int y = first_y; y < end_y; y += STEP) {
#pragma unroll
        for (int i = 0; i < STEP; i++)
            rows[i][t] = weighted_sum<RADIUS>(window + i, taps);

        // Slide the window now, so that its new rows are on their way during the work below.
        if (y + STEP < end_y) {
#pragma unroll
            for (int i = 0; i < 2 * RADIUS; i++)
                window[i] = window[i + STEP];
            load_column<STEP>(window + 2 * RADIUS, column, y + STEP + RADIUS, width, height);
        }

        __syncthreads(); // a row holds a value from every thread

#pragma unroll 1
        for (int i = row_y; writes && i < STEP && y + i < end_y; i += VECTOR)
            store_four(out + (size_t)(y + i) * width, first_x + row_x, width,
                       filter_four<RADIUS>(&rows[i][MARGIN + row_x], taps));

        __syncthreads(); // the next step overwrites the rows
    }
}

// Counts down from RADIUS to the kernel that was compiled for `radius`.
template <int RADIUS>
static void launch(const float *d_in, float *d_out, int width, int height, const Taps &taps,
                   int radius)
{
    if (radius == RADIUS) {
        const dim3 grid((width + Strip<RADIUS>::WIDTH - 1) / Strip<RADIUS>::WIDTH,
                        (height + STRIP_HEIGHT - 1) / STRIP_HEIGHT);
        filter_strips<RADIUS><<<grid, THREADS>>>(d_in, d_out, width, height, taps);
    } else if constexpr (RADIUS > 0) {
        launch<RADIUS - 1>(d_in, d_out, width, height, taps, radius);
    }
}

cudaError_t separable_filter(const float *d_in, float *d_out, float * /* d_scratch */, int width,
                             int height, const float *taps, int radius)
{
    if (radius < 0 || radius > MAX_RADIUS)
        return cudaErrorInvalidValue;
    if (width == 0 || height == 0)
        return cudaSuccess;

    Taps by_value = {};
    for (int k = 0; k <= 2 * radius; k++)
        by_value.weight[k] = taps[k];
    launch<MAX_RADIUS>(d_in, d_out, width, height, by_value, radius);
    return cudaGetLastError();
}
