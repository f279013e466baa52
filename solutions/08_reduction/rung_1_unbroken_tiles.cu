// An unbroken tile for each block.
//
// The loop's stride is now a constant, so the compiler can count its rounds and unroll it. A thread
// then issues several loads before it waits for the first.
#include "reduction.h"

enum { LANES = 32, THREADS = 256, WARPS = THREADS / LANES, PER_THREAD = 32 };
enum { TILE = THREADS * PER_THREAD };

// Every lane must call this. Lane 0 gets the warp's sum; the others get parts of it.
__device__ int warp_sum(int value)
{
    for (int distance = LANES / 2; distance > 0; distance /= 2)
        value += __shfl_down_sync(0xffffffff, value, distance);
    return value;
}

__global__ void sum_blocks(const int *in, int *total, size_t n)
{
    __shared__ int warp_sums[WARPS];
    const unsigned lane = threadIdx.x % LANES;
    const unsigned warp = threadIdx.x / LANES;

    // A thread past the end stays, with a sum of 0: the shuffles need every lane.
    int sum = 0;
    const size_t first = (size_t)blockIdx.x * TILE;
    const unsigned count = n - first < TILE ? n - first : (size_t)TILE;
    for (unsigned i = threadIdx.x; i < count; i += THREADS)
        sum += in[first + i];

    sum = warp_sum(sum);
    if (lane == 0)
        warp_sums[warp] = sum;

    __syncthreads(); // the first warp reads what the others wrote

    if (warp == 0) {
        sum = warp_sum(lane < WARPS ? warp_sums[lane] : 0);
        if (lane == 0)
            atomicAdd(total, sum);
    }
}

cudaError_t reduce_sum(const int *d_in, int *d_sum, size_t n)
{
    // No block can clear the total, since another may have added to it already.
    const cudaError_t status = cudaMemsetAsync(d_sum, 0, sizeof *d_sum);
    if (status != cudaSuccess || n == 0)
        return status;

    const unsigned blocks = (n + TILE - 1) / TILE;
    sum_blocks<<<blocks, THREADS>>>(d_in, d_sum, n);
    return cudaGetLastError();
}
