#include "reduction.h"

enum { BLOCKS = 128, THREADS = 512 };
__device__ int partial[BLOCKS];

__device__ int block_sum(int mine)
{
    extern __shared__ int s[];
    s[threadIdx.x] = mine;
    for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            s[threadIdx.x] = mine += s[threadIdx.x + half];
    }
    return mine;
}

__global__ void first_pass(const int4 *in, size_t n)
{
    const size_t start = blockIdx.x * THREADS + threadIdx.x;
    int mine = start < n % 4 ? ((const int *)in)[n - 1 - start] : 0;
    for (size_t i = start; i < n / 4; i += BLOCKS * THREADS) {
        const int4 v = in[i];
        mine += v.x + v.y + v.z + v.w;
    }
    mine = block_sum(mine);
    if (threadIdx.x == 0)
        partial[blockIdx.x] = mine;
}

__global__ void second_pass(int *total)
{
    const int all = block_sum(partial[threadIdx.x]);
    if (threadIdx.x == 0)
        *total = all;
}

cudaError_t reduce_sum(const int *d_in, int *d_sum, size_t n)
{
    first_pass<<<BLOCKS, THREADS, THREADS * sizeof(int)>>>((const int4 *)d_in, n);
    second_pass<<<1, BLOCKS, BLOCKS * sizeof(int)>>>(d_sum);
    return cudaGetLastError();
}
