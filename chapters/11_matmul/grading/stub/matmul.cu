// Chapter 11: multiply two matrices.
// Check: ./workbook grade 11    Stuck: ./workbook hint 11
#include "matmul.h"

// A is m x k, B is k x n and C is m x n, each stored row by row.
__global__ void multiply_tiles(const float *a, const float *b, float *c, int m, int n, int k)
{
    // TODO 1: compute one tile of C per block. Start with one element a thread, straight from
    // global memory. Tiles at the edges may be partial.

    // TODO 2: walk along k in steps, and share each step's tiles of A and B within the block.

    // TODO 3: give each thread several elements of C, so that each value that it reads from the
    // shared tiles is used more than once.
}

cudaError_t matmul(const float *d_a, const float *d_b, float *d_c, int m, int n, int k)
{
    // TODO 4: launch enough blocks to cover C; return the launch status. Any side may be 0.
    return cudaErrorNotYetImplemented;
}
