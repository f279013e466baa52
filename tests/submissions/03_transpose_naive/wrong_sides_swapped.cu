#include "transpose_naive.h"

__global__ void turn(const float *from, float *to, int rows, int cols)
{
    int k = blockIdx.x * blockDim.x + threadIdx.x;
    if (k < rows * cols)
        to[k % cols * rows + k / cols] = from[k];
}

cudaError_t transpose_naive(const float *d_in, float *d_out, int width, int height)
{
    turn<<<width * height / 256 + 1, 256>>>(d_in, d_out, width, height);
    return cudaGetLastError();
}
