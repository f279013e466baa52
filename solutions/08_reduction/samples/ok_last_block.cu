#include "reduction.h"

constexpr unsigned THREADS = 256;

__device__ int warp_total(int v)
{
    for (int gap = 16; gap > 0; gap /= 2)
        v += __shfl_xor_sync(0xffffffffu, v, gap);
    return v;
}

constexpr unsigned MOST_BLOCKS = 1024;
__device__ int block_sums[MOST_BLOCKS];
__device__ unsigned finished = 0;

__device__ int block_total(int v)
{
    __shared__ int of_warp[THREADS / 32];
    v = warp_total(v);
    if (threadIdx.x % 32 == 0)
        of_warp[threadIdx.x / 32] = v;
    __syncthreads();
    return warp_total(threadIdx.x < THREADS / 32 ? of_warp[threadIdx.x] : 0);
}

__global__ void add_up(const int *in, int *sum, size_t n)
{
    __shared__ bool last;
    int mine = 0;
    for (size_t i = (size_t)blockIdx.x * THREADS + threadIdx.x; i < n;
         i += (size_t)gridDim.x * THREADS)
        mine += in[i];
    mine = block_total(mine);
    if (threadIdx.x == 0) {
        block_sums[blockIdx.x] = mine;
        __threadfence();
        last = atomicInc(&finished, gridDim.x - 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (!last)
        return;
    mine = 0;
    for (unsigned b = threadIdx.x; b < gridDim.x; b += THREADS)
        mine += block_sums[b];
    mine = block_total(mine);
    if (threadIdx.x == 0)
        *sum = mine;
}

cudaError_t reduce_sum(const int *d_in, int *d_sum, size_t n)
{
    const unsigned blocks = max(1u, min(MOST_BLOCKS, (unsigned)((n + THREADS - 1) / THREADS)));
    add_up<<<blocks, THREADS>>>(d_in, d_sum, n);
    return cudaGetLastError();
}
