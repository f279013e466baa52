// Chapter 11, as the lesson teaches it: a block shares tiles of A and B, and each thread keeps a
// patch of C in registers.
#include "matmul.h"

// A block of SIDE x SIDE threads computes TILE x TILE elements of C, DEPTH terms of each at a time.
enum { SIDE = 16, PATCH = 4, TILE = SIDE * PATCH, DEPTH = SIDE };

// Zeros stand in for what lies outside a matrix: they add nothing to a sum.
__device__ float element_or_zero(const float *matrix, int rows, int columns, int row, int column)
{
    return row < rows && column < columns ? matrix[(size_t)row * columns + column] : 0.0f;
}

// A thread's patch is spread out, taking every SIDE-th row and column of the tile, so that
// neighbouring threads use neighbouring columns of B and C.
__global__ void multiply_tiles(const float *a, const float *b, float *c, int m, int n, int k)
{
    __shared__ float a_tile[TILE][DEPTH];
    __shared__ float b_tile[DEPTH][TILE];
    const int tx = (int)threadIdx.x;
    const int ty = (int)threadIdx.y;
    const int first_row = (int)blockIdx.y * TILE + ty;
    const int first_column = (int)blockIdx.x * TILE + tx;

    float sums[PATCH][PATCH] = {};
    for (int start = 0; start < k; start += DEPTH) {
        for (int p = 0; p < PATCH; p++) {
            const int offset = p * SIDE;
            a_tile[ty + offset][tx] = element_or_zero(a, m, k, first_row + offset, start + tx);
            b_tile[ty][tx + offset] = element_or_zero(b, k, n, start + ty, first_column + offset);
        }

        __syncthreads(); // each thread reads values that others loaded

        // The loops over the patch have constant bounds, so they unroll and `sums` stays in
        // registers. The compiler reads each of the 8 values once, for 16 multiply-adds.
        for (int d = 0; d < DEPTH; d++)
            for (int i = 0; i < PATCH; i++)
                for (int j = 0; j < PATCH; j++)
                    sums[i][j] += a_tile[ty + i * SIDE][d] * b_tile[d][tx + j * SIDE];

        __syncthreads(); // the next round overwrites tiles that slower warps may still be reading
    }

    for (int i = 0; i < PATCH; i++) {
        for (int j = 0; j < PATCH; j++) {
            const int row = first_row + i * SIDE;
            const int column = first_column + j * SIDE;
            if (row < m && column < n)
                c[(size_t)row * n + column] = sums[i][j];
        }
    }
}

cudaError_t matmul(const float *d_a, const float *d_b, float *d_c, int m, int n, int k)
{
    // With k at 0 the kernel still runs, to write the zeros.
    if (m == 0 || n == 0)
        return cudaSuccess;

    const dim3 grid((n + TILE - 1) / TILE, (m + TILE - 1) / TILE);
    multiply_tiles<<<grid, dim3(SIDE, SIDE)>>>(d_a, d_b, d_c, m, n, k);
    return cudaGetLastError();
}
