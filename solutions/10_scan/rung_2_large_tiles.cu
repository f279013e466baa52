// Tiles of 8192: eight vectors a thread.
//
// While a block looks back it moves no data. A tile eight times as large looks back an eighth as
// often, and has eight times the bytes on their way while it loads.
#include "scan.h"

#include <stdint.h>

constexpr int THREADS = 256;
constexpr int LOADS = 8;  // vectors for each thread
constexpr int VECTOR = 4; // ints in a vector
constexpr int WARP = 32;
constexpr int WARPS = THREADS / WARP;
constexpr int ROW = WARP * VECTOR; // what a warp loads at once
constexpr int TILE = WARPS * LOADS * ROW;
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

// Arrays from cudaMalloc are aligned for vectors. Past the end, elements count as 0.
__device__ uint4 load_four(const unsigned *in, size_t i, size_t n)
{
    if (i + VECTOR <= n)
        return *(const uint4 *)(in + i);
    return make_uint4(i < n ? in[i] : 0, i + 1 < n ? in[i + 1] : 0, i + 2 < n ? in[i + 2] : 0, 0);
}

__device__ void store_four(unsigned *out, size_t i, size_t n, uint4 v)
{
    if (i + VECTOR <= n) {
        *(uint4 *)(out + i) = v;
        return;
    }
    if (i < n)
        out[i] = v.x;
    if (i + 1 < n)
        out[i + 1] = v.y;
    if (i + 2 < n)
        out[i + 2] = v.z;
}

// A warp takes LOADS rows, one after another in memory, and a lane takes one vector of each.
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

    const size_t first = (size_t)tile * TILE + (warp * LOADS * ROW + lane * VECTOR);
    uint4 v[LOADS];
    if ((size_t)(tile + 1) * TILE <= n) { // with no tests between them, the loads go out together
#pragma unroll
        for (size_t i = 0; i < LOADS; i++)
            v[i] = *(const uint4 *)(in + first + i * ROW);
    } else {
#pragma unroll
        for (size_t i = 0; i < LOADS; i++)
            v[i] = load_four(in, first + i * ROW, n);
    }

    // Replace each element with the sum of those before it in the warp's rows.
    unsigned carry = 0;
#pragma unroll
    for (int i = 0; i < LOADS; i++) {
        const unsigned own = v[i].x + v[i].y + v[i].z + v[i].w;
        const unsigned through = carry + warp_scan(own);
        const unsigned before = through - own;
        v[i] = make_uint4(before, before + v[i].x, before + v[i].x + v[i].y, through - v[i].w);
        carry = from_last_lane(through);
    }
    if (lane == 0)
        warp_sums[warp] = carry;

    __syncthreads(); // the first warp reads every warp's sum

    if (warp == 0) {
        const unsigned own = lane < WARPS ? warp_sums[lane] : 0;
        const unsigned through = warp_scan(own);
        const unsigned before_tile = look_back(notices, tile, from_last_lane(through));
        if (lane < WARPS)
            before_warp[lane] = before_tile + through - own;
    }

    __syncthreads(); // the others wait for what the first warp found

    const unsigned base = before_warp[warp];
#pragma unroll
    for (size_t i = 0; i < LOADS; i++)
        store_four(out, first + i * ROW, n,
                   make_uint4(base + v[i].x, base + v[i].y, base + v[i].z, base + v[i].w));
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
