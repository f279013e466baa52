#include "streams.h"

__global__ void poly(float *v, size_t n)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        v[i] = 3 * v[i] * v[i] + 2 * v[i] + 1;
}

cudaError_t stream_polynomial(const float *in, float *out, float *d_work, size_t n)
{
    cudaStream_t streams[3];
    for (cudaStream_t &s : streams)
        cudaStreamCreate(&s);
    const size_t chunk = n / 6 + 1;
    for (size_t at = 0; at < n; at += chunk) {
        const size_t count = n - at < chunk ? n - at : chunk;
        cudaStream_t stream = streams[at / chunk % 3];
        float *d_chunk = d_work + at;
        cudaMemcpyAsync(d_chunk, in + at, count * 4, cudaMemcpyHostToDevice, stream);
        poly<<<(count + 255) / 256, 256, 0, stream>>>(d_chunk, count);
        cudaMemcpyAsync(out + at, d_chunk, count * 4, cudaMemcpyDeviceToHost, stream);
    }
    cudaDeviceSynchronize();
    for (cudaStream_t s : streams)
        cudaStreamDestroy(s);
    return cudaGetLastError();
}
