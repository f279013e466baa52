// Chapter 10, as the lesson teaches it: scan each tile, scan the tiles' totals in the same way, and
// add each tile's carry to its elements.
#include "scan.h"

enum { LANES = 32, THREADS = 256, WARPS = THREADS / LANES };
enum { PER_THREAD = 4, TILE = THREADS * PER_THREAD };

// Returns the sum of `value` over the block's earlier threads. Every thread must call this.
__device__ int sum_before_thread(int value)
{
    __shared__ int warp_totals[WARPS];
    const unsigned lane = threadIdx.x % LANES;
    const unsigned warp = threadIdx.x / LANES;

    // Each step doubles the run of lanes that `inclusive` covers.
    int inclusive = value;
    for (unsigned distance = 1; distance < LANES; distance *= 2) {
        const int earlier = __shfl_up_sync(0xffffffff, inclusive, distance);
        if (lane >= distance)
            inclusive += earlier;
    }
    if (lane == LANES - 1)
        warp_totals[warp] = inclusive;

    __syncthreads(); // each warp reads the totals of those before it

    int before = inclusive - value;
    for (unsigned other = 0; other < warp; other++)
        before += warp_totals[other];
    return before;
}

// Block b scans tile b as if nothing came before it. `in` may be `out`: a thread reads all of its
// elements before it writes any, and no other thread touches them.
__global__ void scan_tiles(const int *in, int *out, int *tile_totals, unsigned n)
{
    const unsigned first = blockIdx.x * TILE + threadIdx.x * PER_THREAD;

    int values[PER_THREAD];
    int total = 0;
    for (int j = 0; j < PER_THREAD; j++) {
        values[j] = first + j < n ? in[first + j] : 0;
        total += values[j];
    }

    int running = sum_before_thread(total);
    for (int j = 0; j < PER_THREAD; j++) {
        if (first + j < n)
            out[first + j] = running;
        running += values[j];
    }

    if (threadIdx.x == THREADS - 1)
        tile_totals[blockIdx.x] = running;
}

__global__ void add_carries(int *out, const int *carries, unsigned n)
{
    const int carry = carries[blockIdx.x];
    for (int j = 0; j < PER_THREAD; j++) {
        const unsigned i = blockIdx.x * TILE + j * THREADS + threadIdx.x;
        if (i < n)
            out[i] += carry;
    }
}

cudaError_t exclusive_scan(const int *d_in, int *d_out, int *d_scratch, size_t n)
{
    if (n == 0)
        return cudaSuccess;

    const unsigned tiles = (n + TILE - 1) / TILE;
    scan_tiles<<<tiles, THREADS>>>(d_in, d_out, d_scratch, n);
    cudaError_t status = cudaGetLastError();
    if (status != cudaSuccess || tiles == 1)
        return status;

    // A tile's carry is the sum of the totals before it: the same problem, TILE times smaller. It
    // is solved in place, with the rest of the scratch memory as its own.
    int *const d_carries = d_scratch;
    status = exclusive_scan(d_carries, d_carries, d_scratch + tiles, tiles);
    if (status != cudaSuccess)
        return status;

    add_carries<<<tiles, THREADS>>>(d_out, d_carries, n);
    return cudaGetLastError();
}
