// One pass, with look-back.
//
// A block scans the textbook's tile, but does not wait for a later kernel to bring its carry. It
// publishes its tile's sum as soon as it has it, and looks back through what the others have
// published. The method is Merrill and Garland's "decoupled look-back".
//
// The arithmetic is unsigned: it gives the same bits as signed, and may wrap on the way.
#include "scan.h"

#include <stdint.h>

constexpr int THREADS = 256;
constexpr int PER_THREAD = 4;
constexpr int WARP = 32;
constexpr int WARPS = THREADS / WARP;
constexpr int TILE = THREADS * PER_THREAD;
constexpr unsigned ALL_LANES = 0xffffffff;

// What a tile has published so far.
enum State : unsigned {
    NOTHING,     // zero, so that clearing the memory sets it
    OWN_SUM,     // the sum of this tile alone
    RUNNING_SUM, // the sum of this tile and all before it
};

// A state and its sum share one 64-bit word, so a reader gets both or neither, and no fence is
// needed.
struct Notice {
    uint64_t word;
};

// Plain accesses to a notice would race. These are atomic: `relaxed` orders nothing else, and `gpu`
// makes them visible to the whole card. Unlike atomicAdd(word, 0), the load writes nothing.
__device__ void publish(Notice *notice, State state, unsigned sum)
{
    const uint64_t word = (uint64_t)state << 32 | sum;
    asm volatile("st.relaxed.gpu.u64 [%0], %1;" : : "l"(notice), "l"(word) : "memory");
}

__device__ uint64_t observe(const Notice *notice)
{
    uint64_t word;
    asm volatile("ld.relaxed.gpu.u64 %0, [%1];" : "=l"(word) : "l"(notice) : "memory");
    return word;
}

// The sum of this lane's value and those of the lanes below it.
__device__ unsigned warp_scan(unsigned value)
{
#pragma unroll
    for (unsigned distance = 1; distance < WARP; distance *= 2) {
        const unsigned below = __shfl_up_sync(ALL_LANES, value, distance);
        if (threadIdx.x % WARP >= distance)
            value += below;
    }
    return value;
}

__device__ unsigned from_last_lane(unsigned value)
{
    return __shfl_sync(ALL_LANES, value, WARP - 1);
}

// Run by one whole warp. Returns the sum of all the tiles before this one: own sums, back to the
// nearest tile that knows its running sum. The lanes examine 32 tiles at a time, nearest first.
__device__ unsigned look_back(Notice *notices, int tile, unsigned own_sum)
{
    const int lane = (int)threadIdx.x % WARP;
    if (lane == 0)
        publish(&notices[tile], OWN_SUM, own_sum);

    unsigned sum = 0;
    unsigned running = 0; // a bit for each lane that found a running sum
    for (int other = tile - 1 - lane; running == 0; other -= WARP) {
        uint64_t word = (uint64_t)RUNNING_SUM << 32; // before the first tile, the sum is 0
        do {
            if (other >= 0)
                word = observe(&notices[other]);
        } while (__any_sync(ALL_LANES, word >> 32 == NOTHING));

        running = __ballot_sync(ALL_LANES, word >> 32 == RUNNING_SUM);
        if (running == 0 || lane < __ffs((int)running)) // __ffs counts from 1
            sum += (unsigned)word;
    }
    sum = from_last_lane(warp_scan(sum));

    if (lane == 0)
        publish(&notices[tile], RUNNING_SUM, sum + own_sum);
    return sum;
}

__global__ void __launch_bounds__(THREADS)
    scan_tiles(const unsigned *__restrict__ in, unsigned *__restrict__ out, size_t n,
               unsigned *next_tile, Notice *notices)
{
    __shared__ int tile;
    __shared__ unsigned warp_sums[WARPS];
    __shared__ unsigned before_warp[WARPS];
    const unsigned lane = threadIdx.x % WARP;
    const unsigned warp = threadIdx.x / WARP;

    // Blocks start in no promised order. Going by blockIdx, those on the card could all be waiting
    // for one that has no room to start. With tickets, a block waits only for blocks that have.
    if (threadIdx.x == 0)
        tile = (int)atomicAdd(next_tile, 1);

    __syncthreads(); // every thread needs the ticket

    const size_t first = (size_t)tile * TILE + (size_t)threadIdx.x * PER_THREAD;
    unsigned values[PER_THREAD];
    unsigned total = 0;
    for (int j = 0; j < PER_THREAD; j++) {
        values[j] = first + j < n ? in[first + j] : 0;
        total += values[j];
    }

    const unsigned through_lane = warp_scan(total);
    if (lane == WARP - 1)
        warp_sums[warp] = through_lane;

    __syncthreads(); // the first warp reads every warp's sum

    if (warp == 0) {
        const unsigned own = lane < WARPS ? warp_sums[lane] : 0;
        const unsigned through = warp_scan(own);
        const unsigned before_tile = look_back(notices, tile, from_last_lane(through));
        if (lane < WARPS)
            before_warp[lane] = before_tile + through - own;
    }

    __syncthreads(); // the others wait for what the first warp found

    unsigned running = before_warp[warp] + through_lane - total;
    for (int j = 0; j < PER_THREAD; j++) {
        if (first + j < n)
            out[first + j] = running;
        running += values[j];
    }
}

cudaError_t exclusive_scan(const int *d_in, int *d_out, int *d_scratch, size_t n)
{
    if (n == 0)
        return cudaSuccess;

    // The scratch holds a notice for each tile, and then the ticket counter. It has room to spare.
    const size_t tiles = (n + TILE - 1) / TILE;
    Notice *d_notices = (Notice *)d_scratch;
    const cudaError_t status = cudaMemsetAsync(d_notices, 0, (tiles + 1) * sizeof *d_notices);
    if (status != cudaSuccess)
        return status;

    scan_tiles<<<(unsigned)tiles, THREADS>>>((const unsigned *)d_in, (unsigned *)d_out, n,
                                             (unsigned *)(d_notices + tiles), d_notices);
    return cudaGetLastError();
}
