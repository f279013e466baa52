#include "streams.h"

__global__ void poly(const float *in, float *out, size_t n)
{
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        out[i] = fmaf(fmaf(3, in[i], 2), in[i], 1);
}

cudaError_t stream_polynomial(const float *in, float *out, float *, size_t n)
{
    poly<<<256, 256>>>(in, out, n);
    const cudaError_t status = cudaGetLastError();
    return status != cudaSuccess ? status : cudaDeviceSynchronize();
}
