// Chapter 9, tuned: wide loads, and a copy of the bins for each lane.
//
// With one copy in shared memory, lanes whose bytes differ still queue when their bins share a
// bank. Here lane i counts only in bank i, so no two lanes of a warp ever meet, whatever the data.
#include "histogram.h"

constexpr int COPIES = 32; // one for each lane, and so for each bank
constexpr int THREADS = 512;
constexpr int LOADS = 4;   // vectors that a thread has on their way at once
constexpr int VECTOR = 16; // bytes
constexpr int BLOCKS_PER_MULTIPROCESSOR = 2;
// Clearing and adding up 32 KB of counters pays only if a block has at least this much to count.
constexpr int LEAST_BLOCK_BYTES = 32768;

// The same lane of other warps uses this copy too, so the additions must still be atomic.
__device__ void count_word(unsigned (*counts)[COPIES], unsigned copy, unsigned word)
{
#pragma unroll
    for (int shift = 0; shift < 32; shift += 8)
        atomicAdd(&counts[(word >> shift) & 0xff][copy], 1);
}

__device__ void count_vector(unsigned (*counts)[COPIES], unsigned copy, uint4 v)
{
    count_word(counts, copy, v.x);
    count_word(counts, copy, v.y);
    count_word(counts, copy, v.z);
    count_word(counts, copy, v.w);
}

__global__ void __launch_bounds__(THREADS, BLOCKS_PER_MULTIPROCESSOR)
    count_bytes(const uint8_t *__restrict__ in, unsigned *bins, size_t n)
{
    __shared__ unsigned counts[HISTOGRAM_BINS][COPIES];
    const unsigned t = threadIdx.x;
    const unsigned copy = t % COPIES;

    for (unsigned bin = t / COPIES; bin < HISTOGRAM_BINS; bin += THREADS / COPIES)
        counts[bin][copy] = 0;

    __syncthreads(); // threads count in bins that others cleared

    const uint4 *vectors = (const uint4 *)in; // arrays from cudaMalloc are aligned for this
    const size_t vector_count = n / VECTOR;
    const size_t stride = (size_t)gridDim.x * THREADS;
    const size_t first = (size_t)blockIdx.x * THREADS + t;

    size_t i = first;
    for (; i + (LOADS - 1) * stride < vector_count; i += LOADS * stride) {
        // Loading them all before counting any makes one wait for memory serve them all.
        uint4 loaded[LOADS];
#pragma unroll
        for (int k = 0; k < LOADS; k++)
            loaded[k] = vectors[i + k * stride];
#pragma unroll
        for (int k = 0; k < LOADS; k++)
            count_vector(counts, copy, loaded[k]);
    }
    for (; i < vector_count; i += stride)
        count_vector(counts, copy, vectors[i]);
    if (first < n % VECTOR) // the bytes after the last whole vector
        atomicAdd(&counts[in[vector_count * VECTOR + first]][copy], 1);

    __syncthreads(); // the counts are complete only when every thread is done

    for (unsigned bin = t; bin < HISTOGRAM_BINS; bin += THREADS) {
        // Each lane starts at its own copy. If all began at the first, they would queue at a bank.
        unsigned total = 0;
        for (unsigned k = 0; k < COPIES; k++)
            total += counts[bin][(copy + k) % COPIES];
        if (total != 0)
            atomicAdd(&bins[bin], total);
    }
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

    // Each block pays for its own counters, so launch no more than fill the card.
    const size_t filling = (size_t)multiprocessors * BLOCKS_PER_MULTIPROCESSOR;
    const size_t worthwhile = (n + LEAST_BLOCK_BYTES - 1) / LEAST_BLOCK_BYTES;
    const unsigned blocks = worthwhile < filling ? worthwhile : filling;
    count_bytes<<<blocks, THREADS>>>(d_in, d_bins, n);
    return cudaGetLastError();
}
