#include "streams.h"

__global__ void poly(float *v, size_t n)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        v[i] = 3 * v[i] * v[i] + 2 * v[i] + 1;
}

cudaError_t stream_polynomial(const float *in, float *out, float *d_work, size_t n)
{
    cudaMemcpy(d_work, in, n * sizeof(float), cudaMemcpyHostToDevice);
    poly<<<n / 256 + 1, 256>>>(d_work, n);
    return cudaMemcpy(out, d_work, n * sizeof(float), cudaMemcpyDeviceToHost);
}
