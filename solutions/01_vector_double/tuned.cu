// Chapter 1, tuned: each thread doubles four ints with one load and one store.
//
// Memory takes hundreds of cycles to answer, so its speed depends on how many bytes are on their
// way at once. With one int a thread, even a full card asks for too few.
#include "vector_double.h"

constexpr int THREADS = 256;
constexpr int VECTOR = 4; // ints in an int4

__global__ void double_vectors(const int *__restrict__ in, int *__restrict__ out, size_t n)
{
    const size_t first = ((size_t)blockIdx.x * THREADS + threadIdx.x) * VECTOR;

    if (first + VECTOR <= n) {
        // An int4 must lie at a multiple of 16 bytes. Arrays from cudaMalloc start at one.
        const int4 v = *(const int4 *)(in + first);
        *(int4 *)(out + first) = make_int4(2 * v.x, 2 * v.y, 2 * v.z, 2 * v.w);
    } else {
        // A whole vector would run past the end, so the last few go one by one.
        for (size_t i = first; i < n; i++)
            out[i] = 2 * in[i];
    }
}

cudaError_t vector_double(const int *d_in, int *d_out, size_t n)
{
    if (n == 0)
        return cudaSuccess;

    const size_t per_block = (size_t)THREADS * VECTOR;
    const unsigned blocks = (n + per_block - 1) / per_block;
    double_vectors<<<blocks, THREADS>>>(d_in, d_out, n);
    return cudaGetLastError();
}

cudaError_t vector_double_host(const int *in, int *out, size_t n)
{
    if (n == 0)
        return cudaSuccess;

    // Allocation is slow, so one serves both arrays. The second starts on a 256-byte boundary, as
    // it would from cudaMalloc.
    const size_t padded = (n + 63) / 64 * 64;
    int *d_both = NULL;
    cudaError_t status = cudaMalloc(&d_both, 2 * padded * sizeof(int));
    if (status != cudaSuccess)
        return status;

    status = cudaMemcpy(d_both, in, n * sizeof(int), cudaMemcpyHostToDevice);
    if (status == cudaSuccess)
        status = vector_double(d_both, d_both + padded, n);
    if (status == cudaSuccess)
        status = cudaMemcpy(out, d_both + padded, n * sizeof(int), cudaMemcpyDeviceToHost);

    const cudaError_t freed = cudaFree(d_both);
    return status != cudaSuccess ? status : freed;
}
