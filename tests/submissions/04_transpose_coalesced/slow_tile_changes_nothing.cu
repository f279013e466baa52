#include "transpose_coalesced.h"

__global__ void detour(const float *A, float *B, int W, int H)
{
    __shared__ float T[8][33];
    int X = blockIdx.x * 32 + threadIdx.x, Y = blockIdx.y * 8 + threadIdx.y;
    bool in = X < W && Y < H;
    if (in)
        T[threadIdx.y][threadIdx.x] = A[Y * W + X];
    __syncthreads();
    if (in)
        B[X * H + Y] = T[threadIdx.y][threadIdx.x];
}

cudaError_t transpose_coalesced(const float *d_in, float *d_out, int width, int height)
{
    detour<<<dim3(width / 32 + 1, height / 8 + 1), dim3(32, 8)>>>(d_in, d_out, width, height);
    return cudaGetLastError();
}
