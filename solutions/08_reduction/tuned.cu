// Chapter 8, tuned: each block sums one unbroken tile, and each thread issues its loads together.
//
// A sum reads each element once and does almost nothing with it, so it can go as fast as memory.
// That takes many bytes on their way at once. A loop of unknown length and stride asks for one
// element a thread at a time; a fixed tile lets it ask for all of them.
#include "reduction.h"

constexpr int THREADS = 512;
constexpr int LOADS = 16; // for each thread
constexpr int TILE = THREADS * LOADS;
constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xffffffff;

// Leaves the warp's sum in lane 0.
__device__ unsigned warp_sum(unsigned value)
{
#pragma unroll
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        value += __shfl_down_sync(ALL_LANES, value, distance);
    return value;
}

// This thread's share of a tile of `count` elements.
__device__ unsigned thread_sum(const unsigned *tile, size_t count)
{
    unsigned sum = 0;
    if (count >= TILE) {
        // No load depends on another or on a test, so the compiler issues them together.
#pragma unroll
        for (int i = 0; i < LOADS; i++)
            sum += tile[i * THREADS + threadIdx.x];
    } else {
        for (size_t i = threadIdx.x; i < count; i += THREADS)
            sum += tile[i];
    }
    return sum;
}

// Each block adds one tile to the total. Unsigned sums have the same bits as signed ones, and may
// wrap on the way.
__global__ void __launch_bounds__(THREADS)
    sum_tiles(const unsigned *__restrict__ in, unsigned *total, size_t n)
{
    __shared__ unsigned warp_sums[THREADS / WARP];
    const size_t first = (size_t)blockIdx.x * TILE;
    const unsigned lane = threadIdx.x % WARP;
    const unsigned warp = threadIdx.x / WARP;

    unsigned sum = warp_sum(thread_sum(in + first, n - first));
    if (lane == 0)
        warp_sums[warp] = sum;

    __syncthreads(); // the first warp reads what the others wrote

    if (warp == 0) {
        sum = warp_sum(lane < THREADS / WARP ? warp_sums[lane] : 0);
        // One atomic a tile is too few to queue, and saves a second kernel.
        if (lane == 0)
            atomicAdd(total, sum);
    }
}

cudaError_t reduce_sum(const int *d_in, int *d_sum, size_t n)
{
    const cudaError_t status = cudaMemsetAsync(d_sum, 0, sizeof *d_sum);
    if (status != cudaSuccess || n == 0)
        return status;

    const unsigned blocks = (n + TILE - 1) / TILE;
    sum_tiles<<<blocks, THREADS>>>((const unsigned *)d_in, (unsigned *)d_sum, n);
    return cudaGetLastError();
}
