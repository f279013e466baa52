#include "scan.h"

enum { TILE = 256 };

__global__ void scan_tile(const int *in, int *out, int *totals, size_t n)
{
    __shared__ int s[TILE];
    const size_t i = (size_t)blockIdx.x * TILE + threadIdx.x;
    s[threadIdx.x] = i < n ? in[i] : 0;
    __syncthreads();
    if (threadIdx.x == 0) {
        int running = 0;
        for (int j = 0; j < TILE; j++) {
            const int value = s[j];
            s[j] = running;
            running += value;
        }
        totals[blockIdx.x] = running;
    }
    __syncthreads();
    if (i < n)
        out[i] = s[threadIdx.x];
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
