#include "scan.h"

enum { TILE = 256 };

__global__ void scan_tile(const int *in, int *out, int *totals, size_t n)
{
    __shared__ int s[TILE];
    const unsigned t = threadIdx.x;
    const size_t i = (size_t)blockIdx.x * TILE + t;
    const int own = i < n ? in[i] : 0;
    s[t] = own;
    for (unsigned gap = 1; gap < TILE; gap *= 2) {
        __syncthreads();
        const int left = t >= gap ? s[t - gap] : 0;
        __syncthreads();
        s[t] += left;
    }
    if (i < n)
        out[i] = s[t] - own;
    if (t == TILE - 1)
        totals[blockIdx.x] = s[t];
}

__global__ void add(int *out, const int *carries, size_t n)
{
    const size_t i = (size_t)blockIdx.x * TILE + threadIdx.x;
    if (i < n)
        out[i] += carries[blockIdx.x];
}

cudaError_t exclusive_scan(const int *d_in, int *d_out, int *d_scratch, size_t n)
{
    if (n == 0)
        return cudaSuccess;
    const unsigned tiles = (n + TILE - 1) / TILE;
    scan_tile<<<tiles, TILE>>>(d_in, d_out, d_scratch, n);
    if (tiles > 1) {
        exclusive_scan(d_scratch, d_scratch, d_scratch + tiles, tiles);
        add<<<tiles, TILE>>>(d_out, d_scratch, n);
    }
    return cudaGetLastError();
}
