#include "transpose_coalesced.h"

__global__ void hasty(const float *from, float *to, int nc, int nr)
{
    __shared__ float stage[32][33];
    int c = blockIdx.x * 32, r = blockIdx.y * 32;
    int a = threadIdx.x, b = threadIdx.y;
    if (r + b < nr && c + a < nc)
        stage[b][a] = from[(r + b) * nc + c + a];
    if (c + b < nc && r + a < nr)
        to[(c + b) * nr + r + a] = stage[a][b];
}

cudaError_t transpose_coalesced(const float *d_in, float *d_out, int width, int height)
{
    hasty<<<dim3(1 + width / 32, 1 + height / 32), dim3(32, 32)>>>(d_in, d_out, width, height);
    return cudaGetLastError();
}
