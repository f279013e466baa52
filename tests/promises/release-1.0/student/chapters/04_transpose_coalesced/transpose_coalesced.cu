#include "transpose_coalesced.h"

constexpr int DIM = 32;

__global__ void sharedTranspose(float *result, const float *matrix, int cols, int rows)
{
    __shared__ float cache[DIM][DIM];

    int inCol = blockIdx.x * DIM + threadIdx.x;
    int inRow = blockIdx.y * DIM + threadIdx.y;
    if (inCol < cols && inRow < rows)
        cache[threadIdx.y][threadIdx.x] = matrix[inRow * cols + inCol];

    __syncthreads();

    int outCol = blockIdx.y * DIM + threadIdx.x;
    int outRow = blockIdx.x * DIM + threadIdx.y;
    if (outCol < rows && outRow < cols)
        result[outRow * rows + outCol] = cache[threadIdx.x][threadIdx.y];
}

cudaError_t transpose_coalesced(const float *d_in, float *d_out, int width, int height)
{
    if (width == 0 || height == 0)
        return cudaSuccess;
    dim3 blocks((width + DIM - 1) / DIM, (height + DIM - 1) / DIM);
    sharedTranspose<<<blocks, dim3(DIM, DIM)>>>(d_out, d_in, width, height);
    return cudaGetLastError();
}
