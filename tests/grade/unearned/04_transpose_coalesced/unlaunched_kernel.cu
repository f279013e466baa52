#include "transpose_coalesced.h"

__global__ void too_large(float *out)
{
    __shared__ float tile[20000];
    tile[threadIdx.x] = 1;
    __syncthreads();
    *out = tile[(int)*out];
}

__global__ void idle()
{
}

cudaError_t transpose_coalesced(const float *, float *, int, int)
{
    idle<<<1, 1>>>();
    return cudaGetLastError();
}
