#include "vector_double.h"

__global__ void twice(const int *__restrict__ a, int *__restrict__ b, size_t n)
{
    const size_t stride = (size_t)gridDim.x * blockDim.x;
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)
        b[i] = __ldg(a + i) * 2;
}

static cudaError_t launch(const int *a, int *b, size_t n, cudaStream_t stream)
{
    const size_t wanted = n / 512 + 1;
    twice<<<(unsigned)(wanted < 1024 ? wanted : 1024), 512, 0, stream>>>(a, b, n);
    return cudaGetLastError();
}

cudaError_t vector_double(const int *d_in, int *d_out, size_t n)
{
    return launch(d_in, d_out, n, 0);
}

cudaError_t vector_double_host(const int *in, int *out, size_t n)
{
    if (n == 0)
        return cudaSuccess;
    cudaStream_t stream;
    cudaError_t e = cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    if (e)
        return e;
    int *both = nullptr;
    e = cudaMallocAsync(&both, 2 * n * sizeof(int), stream);
    if (!e) {
        cudaMemcpyAsync(both, in, n * sizeof(int), cudaMemcpyHostToDevice, stream);
        e = launch(both, both + n, n, stream);
        cudaMemcpyAsync(out, both + n, n * sizeof(int), cudaMemcpyDeviceToHost, stream);
        cudaFreeAsync(both, stream);
    }
    const cudaError_t waited = cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
    return e ? e : waited;
}
