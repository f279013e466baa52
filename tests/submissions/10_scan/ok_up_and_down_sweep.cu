#include "scan.h"

enum { TILE = 512 };

__global__ void scan_tile(const int *in, int *out, int *totals, size_t n)
{
    __shared__ int s[TILE];
    const size_t first = (size_t)blockIdx.x * TILE;
    for (unsigned j = threadIdx.x; j < TILE; j += TILE / 2)
        s[j] = first + j < n ? in[first + j] : 0;
    for (unsigned gap = 1; gap < TILE; gap *= 2) {
        __syncthreads();
        const unsigned right = (threadIdx.x + 1) * 2 * gap - 1;
        if (right < TILE)
            s[right] += s[right - gap];
    }
    if (threadIdx.x == 0) {
        totals[blockIdx.x] = s[TILE - 1];
        s[TILE - 1] = 0;
    }
    for (unsigned gap = TILE / 2; gap > 0; gap /= 2) {
        __syncthreads();
        const unsigned right = (threadIdx.x + 1) * 2 * gap - 1;
        if (right < TILE) {
            const int left = s[right - gap];
            s[right - gap] = s[right];
            s[right] += left;
        }
    }
    __syncthreads();
    for (unsigned j = threadIdx.x; j < TILE && first + j < n; j += TILE / 2)
        out[first + j] = s[j];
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
    scan_tile<<<tiles, TILE / 2>>>(d_in, d_out, d_scratch, n);
    if (tiles > 1) {
        exclusive_scan(d_scratch, d_scratch, d_scratch + tiles, tiles);
        add<<<tiles, TILE>>>(d_out, d_scratch, n);
    }
    return cudaGetLastError();
}
