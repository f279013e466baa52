// Sixteen bytes a load.
//
// A thread that asks for one byte waits as long as one that asks for sixteen.
#include "histogram.h"

// Clearing and merging cost a block the same however few bytes it counts, so each takes many.
enum { THREADS = 256, PER_THREAD = 64 };
enum { VECTOR = 16 }; // bytes in a uint4

__device__ void count_word(unsigned int *private_bins, unsigned word)
{
    for (int shift = 0; shift < 32; shift += 8)
        atomicAdd(&private_bins[(word >> shift) & 0xff], 1U);
}

__global__ void count_bytes(const uint8_t *in, unsigned int *bins, size_t n)
{
    __shared__ unsigned int private_bins[HISTOGRAM_BINS];

    for (unsigned bin = threadIdx.x; bin < HISTOGRAM_BINS; bin += THREADS)
        private_bins[bin] = 0;

    __syncthreads(); // a thread may count in any bin, not only those that it cleared

    const uint4 *vectors = (const uint4 *)in; // arrays from cudaMalloc are aligned for this
    const size_t vector_count = n / VECTOR;
    const size_t stride = (size_t)gridDim.x * THREADS;
    const size_t first = (size_t)blockIdx.x * THREADS + threadIdx.x;
    for (size_t i = first; i < vector_count; i += stride) {
        const uint4 v = vectors[i];
        count_word(private_bins, v.x);
        count_word(private_bins, v.y);
        count_word(private_bins, v.z);
        count_word(private_bins, v.w);
    }
    if (first < n % VECTOR) // the bytes after the last whole vector
        atomicAdd(&private_bins[in[vector_count * VECTOR + first]], 1U);

    __syncthreads(); // a bin is final only when every thread has finished counting

    // The lanes of a warp merge different bins, so they never queue behind each other.
    for (unsigned bin = threadIdx.x; bin < HISTOGRAM_BINS; bin += THREADS)
        if (private_bins[bin] != 0)
            atomicAdd(&bins[bin], private_bins[bin]);
}

cudaError_t histogram(const uint8_t *d_in, unsigned int *d_bins, size_t n)
{
    const cudaError_t status = cudaMemsetAsync(d_bins, 0, HISTOGRAM_BINS * sizeof *d_bins);
    if (status != cudaSuccess || n == 0)
        return status;

    const size_t per_block = (size_t)THREADS * PER_THREAD;
    const unsigned blocks = (n + per_block - 1) / per_block;
    count_bytes<<<blocks, THREADS>>>(d_in, d_bins, n);
    return cudaGetLastError();
}
