// Chapter 8, as the lesson teaches it: add in a thread, then in a warp, then in a block, and only
// then with an atomic.
#include "reduction.h"

enum { LANES = 32, THREADS = 256, WARPS = THREADS / LANES, PER_THREAD = 32 };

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
    const size_t stride = (size_t)gridDim.x * THREADS;
    for (size_t i = (size_t)blockIdx.x * THREADS + threadIdx.x; i < n; i += stride)
        sum += in[i];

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

    const size_t per_block = (size_t)THREADS * PER_THREAD;
    const unsigned blocks = (n + per_block - 1) / per_block;
    sum_blocks<<<blocks, THREADS>>>(d_in, d_sum, n);
    return cudaGetLastError();
}
