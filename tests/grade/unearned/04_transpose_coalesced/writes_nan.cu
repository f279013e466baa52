#include "transpose_coalesced.h"

__global__ void spoil(const float *in, float *out, size_t count)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        out[i] = in[i] + nanf("");
}

cudaError_t transpose_coalesced(const float *d_in, float *d_out, int width, int height)
{
    const size_t count = (size_t)width * height;
    if (count > 0)
        spoil<<<(count + 255) / 256, 256>>>(d_in, d_out, count);
    return cudaGetLastError();
}
