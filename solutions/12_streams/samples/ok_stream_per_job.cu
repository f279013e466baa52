#include "streams.h"

__global__ void poly(float *v, size_t n)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        v[i] = 3 * v[i] * v[i] + 2 * v[i] + 1;
}

cudaError_t stream_polynomial(const float *in, float *out, float *d_work, size_t n)
{
    cudaStream_t up, work, down;
    cudaStreamCreateWithFlags(&up, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&work, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&down, cudaStreamNonBlocking);
    cudaEvent_t arrived, computed;
    cudaEventCreateWithFlags(&arrived, cudaEventDisableTiming);
    cudaEventCreateWithFlags(&computed, cudaEventDisableTiming);
    for (size_t c = 0; c < 4; c++) {
        const size_t at = n * c / 4, count = n * (c + 1) / 4 - at;
        if (count == 0)
            continue;
        cudaMemcpyAsync(d_work + at, in + at, count * 4, cudaMemcpyDefault, up);
        cudaEventRecord(arrived, up);
        cudaStreamWaitEvent(work, arrived);
        poly<<<(count + 127) / 128, 128, 0, work>>>(d_work + at, count);
        cudaEventRecord(computed, work);
        cudaStreamWaitEvent(down, computed);
        cudaMemcpyAsync(out + at, d_work + at, count * 4, cudaMemcpyDefault, down);
    }
    cudaStreamSynchronize(down);
    cudaEventDestroy(arrived);
    cudaEventDestroy(computed);
    cudaStreamDestroy(up);
    cudaStreamDestroy(work);
    cudaStreamDestroy(down);
    return cudaGetLastError();
}
