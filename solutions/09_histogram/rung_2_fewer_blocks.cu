// Only as many blocks as fill the card.
//
// Every block ends with an atomic on each bin of the result. The loop already strides by the grid,
// so fewer blocks simply go round it more often.
#include "histogram.h"

// Clearing and merging cost a block the same however few bytes it counts, so each takes many.
enum { THREADS = 256, PER_THREAD = 64 };
enum { BLOCKS_PER_MULTIPROCESSOR = 8 };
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
    cudaError_t status = cudaMemsetAsync(d_bins, 0, HISTOGRAM_BINS * sizeof *d_bins);
    if (status != cudaSuccess || n == 0)
        return status;

    int device = 0;
    int multiprocessors = 0;
    status = cudaGetDevice(&device);
    if (status == cudaSuccess)
        status = cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
    if (status != cudaSuccess)
        return status;

    const size_t per_block = (size_t)THREADS * PER_THREAD;
    const size_t worthwhile = (n + per_block - 1) / per_block;
    const size_t filling = (size_t)multiprocessors * BLOCKS_PER_MULTIPROCESSOR;
    const unsigned blocks = worthwhile < filling ? worthwhile : filling;
    count_bytes<<<blocks, THREADS>>>(d_in, d_bins, n);
    return cudaGetLastError();
}
