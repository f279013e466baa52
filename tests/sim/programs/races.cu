// Races, and their sound twins, among plain accesses, barriers and atomics.
#include "cases.cuh"

enum Sync { NOTHING, SHUFFLE, LOW_HALF, HALVES, WARP, BLOCK };

__global__ void swap_with(int *out, unsigned partner, Sync sync)
{
    __shared__ int tile[64];
    const unsigned t = threadIdx.x;
    // FAULT race/shared: between_warps syncwarp_between_warps
    // FAULT race/warp: within_a_warp shuffle_orders_nothing across_masks
    // FAULT race/warp: outside_the_mask
    tile[t] = (int)t;
    if (sync == SHUFFLE)
        out[t] = __shfl_xor_sync(~0u, (int)t, 1);
    if (sync == HALVES || (sync == LOW_HALF && t % 32 < 16))
        __syncwarp(0xffffu << (t & 16));
    if (sync == WARP)
        __syncwarp();
    if (sync == BLOCK)
        __syncthreads();
    // FAULT race/shared: between_warps
    // FAULT race/warp: within_a_warp
    out[t] = tile[t ^ partner];
}

static void swap(unsigned partner, Sync sync)
{
    Ints out(64);
    swap_with<<<1, 64>>>(out.d, partner, sync);
    CHECK(out[0] == (int)partner);
}

CASE(between_warps)
{
    swap(32, NOTHING);
}
CASE(syncwarp_between_warps)
{
    swap(32, WARP);
}
CASE(barrier_between_warps)
{
    swap(32, BLOCK);
}
CASE(within_a_warp)
{
    swap(1, NOTHING);
}
CASE(shuffle_orders_nothing)
{
    swap(1, SHUFFLE);
}
CASE(syncwarp_within_a_warp)
{
    swap(16, WARP);
}
CASE(within_masks)
{
    swap(1, HALVES);
}
CASE(across_masks)
{
    swap(16, HALVES);
}
CASE(outside_the_mask)
{
    swap(1, LOW_HALF);
}

__global__ void refill(int *out, bool second_barrier)
{
    __shared__ int tile[64];
    for (int round = 0; round < 3; round++) {
        // FAULT race/shared: refill_too_early
        tile[threadIdx.x] = round;
        __syncthreads();
        // FAULT race/shared: refill_too_early
        out[GID] += tile[0];
        if (second_barrier)
            __syncthreads();
    }
}

CASE(refill_too_early)
{
    Ints out(128);
    refill<<<2, 64>>>(out.d, false);
}

CASE(refill_in_time)
{
    Ints out(128);
    refill<<<2, 64>>>(out.d, true);
    CHECK(out[127] == 3);
}

__global__ void shift(const int *in, int *out, unsigned from)
{
    // FAULT race/blocks: between_blocks
    const int value = in[from ^ GID];
    __syncthreads();
    // FAULT race/blocks: between_blocks
    out[GID] = value + 1;
}

CASE(between_blocks)
{
    Ints values(128);
    shift<<<2, 64>>>(values.d, values.d, 64);
}

CASE(in_place_within_blocks)
{
    Ints values(128);
    shift<<<2, 64>>>(values.d, values.d, 32);
    shift<<<1, 128>>>(values.d, values.d, 64);
    CHECK(values[5] == 2);
}

__global__ void count_plainly(int *count)
{
    // FAULT race/warp: lost_update
    // NOTE race/same-value: lost_update
    *count += 1;
}

CASE(lost_update)
{
    Ints count(1);
    count_plainly<<<1, 32>>>(count.d);
}

__global__ void count_through_volatile(volatile int *count)
{
    // FAULT race/blocks: volatile_lost_update
    *count = *count + 1;
}

CASE(volatile_lost_update)
{
    Ints count(1);
    count_through_volatile<<<4, 1>>>(count.d);
}

__global__ void bytes(unsigned char *out, int *word)
{
    // FAULT race/global: byte_and_word
    out[GID] = GID;
    if (word && GID == 63)
        // FAULT race/global: byte_and_word
        *word = *(int *)out;
}

CASE(neighbouring_bytes)
{
    Ints out(64);
    bytes<<<3, 33>>>((unsigned char *)out.d, nullptr);
    CHECK(out[0] == 0x03020100);
}

CASE(byte_and_word)
{
    Ints out(64);
    bytes<<<1, 64>>>((unsigned char *)out.d, out.d + 32);
}

__global__ void agree(int *out, int value, unsigned writers)
{
    __shared__ int found;
    if (threadIdx.x == 0)
        found = 0;
    __syncthreads();
    if (threadIdx.x < writers)
        // NOTE race/same-value: same_value read_by_a_non_writer
        found = value;
    // FAULT race/shared: read_by_a_non_writer
    out[GID] = found;
}

CASE(same_value)
{
    Ints out(128);
    agree<<<2, 64>>>(out.d, 9, 64);
    CHECK(out[127] == 9);
}

CASE(read_by_a_non_writer)
{
    Ints out(64);
    agree<<<1, 64>>>(out.d, 9, 3);
}

__global__ void total(int *sum, bool zeroes_it, bool reads_it)
{
    if (zeroes_it && GID == 0)
        // FAULT race/blocks: zeroed_in_the_kernel
        *sum = 0;
    __syncthreads();
    // FAULT race/blocks: zeroed_in_the_kernel
    atomicAdd(sum, 1);
    __syncthreads();
    if (reads_it && GID == gridDim.x * blockDim.x - 1)
        // FAULT race/blocks: read_in_the_kernel
        sum[1] = *sum;
}

CASE(atomics_alone)
{
    Ints sum(2);
    total<<<4, 64>>>(sum.d, false, false);
    total<<<1, 64>>>(sum.d, true, true);
    CHECK(sum[1] == 64);
}

CASE(zeroed_in_the_kernel)
{
    Ints sum(2);
    total<<<2, 64>>>(sum.d, true, false);
}

CASE(read_in_the_kernel)
{
    Ints sum(2);
    total<<<2, 64>>>(sum.d, false, true);
}

__global__ void total_in_block(int *sum)
{
    // FAULT race/blocks: block_atomics_across_blocks
    atomicAdd_block(sum, 1);
}

CASE(block_atomics_in_a_block)
{
    Ints sum(1);
    total_in_block<<<1, 64>>>(sum.d);
    CHECK(sum[0] == 64);
}

CASE(block_atomics_across_blocks)
{
    Ints sum(1);
    total_in_block<<<2, 64>>>(sum.d);
}

__global__ void count_by_swapping(int *count)
{
    int old = *count, assumed;
    do {
        assumed = old;
        old = atomicCAS(count, assumed, (assumed + 1) % 1000);
    } while (old != assumed);
}

CASE(compare_and_swap_loop)
{
    Ints count(1);
    count_by_swapping<<<3, 64>>>(count.d);
    CHECK(count[0] == 192);
}

__global__ void warp_tree(int *out, bool in_lockstep)
{
    __shared__ volatile int sums[64];
    const unsigned t = threadIdx.x;
    sums[t] = sums[t + 32] = 1;
    __syncthreads();
    for (int step = 16; step > 0; step /= 2) {
        const int sum = sums[t] + sums[t + step];
        if (!in_lockstep)
            __syncwarp();
        // FAULT race/warp: volatile_in_lockstep
        sums[t] = sum;
        if (!in_lockstep)
            __syncwarp();
    }
    if (t == 0)
        *out = sums[0];
}

CASE(volatile_in_lockstep)
{
    Ints out(1);
    warp_tree<<<1, 32>>>(out.d, true);
}

CASE(volatile_with_syncwarp)
{
    Ints out(1);
    warp_tree<<<1, 32>>>(out.d, false);
    CHECK(out[0] == 32);
}

__global__ void hand_over(int *out, unsigned from)
{
    __shared__ int tile[96];
    // FAULT race/shared: outside_a_named_barrier
    tile[threadIdx.x] = 4;
    if (threadIdx.x < 32) {
        asm volatile("bar.sync 1, 64;" ::: "memory");
        out[threadIdx.x] = tile[from + threadIdx.x];
    } else if (threadIdx.x < 64) {
        asm volatile("bar.arrive 1, 64;" ::: "memory");
    }
}

CASE(named_barrier)
{
    Ints out(32);
    hand_over<<<1, 96>>>(out.d, 32);
    CHECK(out[31] == 4);
}

CASE(outside_a_named_barrier)
{
    Ints out(32);
    hand_over<<<1, 96>>>(out.d, 64);
}

__global__ void read_only_after_a_write(int *data, int *out, unsigned from)
{
    data[63 - threadIdx.x] = 7;
    __syncthreads();
    // FAULT race/read-only: read_only_load_of_a_write
    out[threadIdx.x] = __ldg(&data[from + threadIdx.x]);
}

CASE(read_only_load_of_a_write) // SAYS read-only load
{
    Ints data(128), out(64);
    read_only_after_a_write<<<1, 64>>>(data.d, out.d, 0);
}

CASE(read_only_load_beside_a_write)
{
    Ints data(128), out(63);
    read_only_after_a_write<<<1, 63>>>(data.d, out.d, 64);
}

__global__ void double_in_place(int *data)
{
    data[threadIdx.x] = 2 * __ldg(&data[threadIdx.x]) + 1;
}

CASE(read_only_load_before_a_write)
{
    Ints data(64);
    double_in_place<<<1, 64>>>(data.d);
    double_in_place<<<1, 64>>>(data.d);
    CHECK(data[9] == 3);
}
