// Chapter 13, with a thread for each element.
#include "scale.h"

__global__ void multiply(const float *in, float *out, int n, int factor)
{
    const int i = (int)(blockIdx.x * blockDim.x + threadIdx.x);
    if (i < n)
        out[i] = (float)factor * in[i];
}

cudaError_t scale(const float *d_in, float *d_out, int n, int factor)
{
    if (n > 0)
        multiply<<<(n + 255) / 256, 256>>>(d_in, d_out, n, factor);
    return cudaGetLastError();
}
