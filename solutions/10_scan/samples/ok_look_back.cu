// One pass: each tile posts its own sum, looks back for its carry, and then posts its running sum.
#include "scan.h"

enum { TILE = 256, HAS_OWN_SUM = 1, HAS_RUNNING_SUM = 2 };

__device__ int look_back(volatile int *states, int *own_sums, int *running_sums, int tile, int sum)
{
    own_sums[tile] = sum;
    __threadfence();
    states[tile] = HAS_OWN_SUM;
    int carry = 0;
    for (int other = tile - 1, state = 0; other >= 0 && state != HAS_RUNNING_SUM; other--) {
        do
            state = states[other];
        while (state == 0);
        __threadfence();
        carry += state == HAS_RUNNING_SUM ? running_sums[other] : own_sums[other];
    }
    running_sums[tile] = carry + sum;
    __threadfence();
    states[tile] = HAS_RUNNING_SUM;
    return carry;
}

__global__ void scan(const int *in, int *out, int *scratch, size_t n)
{
    __shared__ int s[TILE], tile, carry;
    const unsigned t = threadIdx.x, tiles = gridDim.x;
    if (t == 0)
        tile = atomicAdd(&scratch[tiles], 1);
    __syncthreads();
    const size_t i = (size_t)tile * TILE + t;
    const int own = s[t] = i < n ? in[i] : 0;
    for (unsigned distance = 1; distance < TILE; distance *= 2) {
        __syncthreads();
        const int below = t >= distance ? s[t - distance] : 0;
        __syncthreads();
        s[t] += below;
    }
    int *sums = scratch + tiles + 1;
    if (t == TILE - 1)
        carry = look_back(scratch, sums, sums + tiles, tile, s[t]);
    __syncthreads();
    if (i < n)
        out[i] = carry + s[t] - own;
}

cudaError_t exclusive_scan(const int *d_in, int *d_out, int *d_scratch, size_t n)
{
    if (n == 0)
        return cudaSuccess;
    const unsigned tiles = (n + TILE - 1) / TILE;
    cudaMemsetAsync(d_scratch, 0, (tiles + 1) * sizeof(int));
    scan<<<tiles, TILE>>>(d_in, d_out, d_scratch, n);
    return cudaGetLastError();
}
