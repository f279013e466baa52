// Order that comes from fences, flags and locks.
#include "cases.cuh"

#include <cuda/atomic>

enum Fence { NONE, BLOCK, DEVICE, TOO_EARLY };

__device__ void fence(Fence kind)
{
    if (kind == BLOCK)
        __threadfence_block();
    if (kind == DEVICE)
        __threadfence();
}

// The reader has the lower number, so it runs first and has to wait.
__global__ void message(int *data, volatile int *flag, Fence writers, Fence readers)
{
    if (GID == 32) {
        fence(writers == TOO_EARLY ? DEVICE : NONE);
        // FAULT race/fence: no_writers_fence no_readers_fence fence_too_early
        // FAULT race/fence: block_fences_across_blocks
        data[0] = 42;
        fence(writers);
        *flag = 1;
    } else if (GID == 0) {
        while (*flag == 0) {
        }
        fence(readers);
        // FAULT race/fence: no_writers_fence
        data[1] = data[0];
    }
}

static void send(int blocks, Fence writers, Fence readers)
{
    Ints data(2), flag(1);
    message<<<blocks, 64 / blocks>>>(data.d, flag.d, writers, readers);
    CHECK(data[1] == 42);
}

CASE(both_fences)
{
    send(2, DEVICE, DEVICE);
}
CASE(no_writers_fence) // SAYS side that signals lacks a fence between its write
{
    send(2, NONE, DEVICE);
}
CASE(no_readers_fence) // SAYS side that sees the signal
{
    send(2, DEVICE, NONE);
}
CASE(fence_too_early)
{
    send(2, TOO_EARLY, DEVICE);
}
CASE(block_fences_in_a_block)
{
    send(1, BLOCK, BLOCK);
}
CASE(block_fences_across_blocks) // SAYS has only a block's fence
{
    send(2, BLOCK, BLOCK);
}

template <cuda::memory_order STORE, cuda::memory_order LOAD>
__global__ void relay(int *data, int *flags)
{
    using Flag = cuda::atomic_ref<int, cuda::thread_scope_device>;
    if (threadIdx.x == 0 && blockIdx.x > 0)
        while (Flag(flags[blockIdx.x - 1]).load(LOAD) == 0) {
        }
    __syncthreads();
    // FAULT race/fence: relaxed_flags
    data[(threadIdx.x + blockIdx.x) % blockDim.x] += 1;
    __syncthreads();
    if (threadIdx.x == 0)
        Flag(flags[blockIdx.x]).store(1, STORE);
}

CASE(release_and_acquire)
{
    Ints data(64), flags(20);
    relay<cuda::memory_order_release, cuda::memory_order_acquire><<<20, 64>>>(data.d, flags.d);
    CHECK(data[7] == 20);
}

CASE(relaxed_flags)
{
    Ints data(64), flags(3);
    relay<cuda::memory_order_relaxed, cuda::memory_order_relaxed><<<3, 64>>>(data.d, flags.d);
}

__global__ void locked_count(int *lock, int *count, Fence kind)
{
    while (atomicCAS(lock, 0, 1) != 0) {
    }
    fence(kind);
    // FAULT race/fence: lock_without_fences
    *count += 1;
    fence(kind);
    atomicExch(lock, 0);
}

CASE(spin_lock)
{
    Ints lock(1), count(1);
    locked_count<<<3, 40>>>(lock.d, count.d, DEVICE);
    CHECK(count[0] == 120);
}

CASE(lock_without_fences)
{
    Ints lock(1), count(1);
    locked_count<<<3, 1>>>(lock.d, count.d, NONE);
}

// Every thread writes and fences, one takes a ticket, and the last block sums and tidies up.
__global__ void last_block_sums(int *parts, unsigned *tickets, int *sum, Fence kind)
{
    __shared__ bool is_last;
    // FAULT race/fence: last_block_without_a_fence
    parts[GID] = 1;
    fence(kind);
    __syncthreads();
    if (threadIdx.x == 0)
        is_last = atomicInc(tickets, gridDim.x) == gridDim.x - 1;
    __syncthreads();
    if (!is_last)
        return;
    for (unsigned i = threadIdx.x; i < gridDim.x * blockDim.x; i += blockDim.x)
        atomicAdd(sum, parts[i]);
    if (threadIdx.x == 0)
        *tickets = 0;
}

static void sum_in_last_block(Fence kind)
{
    Ints parts(size_t{50} * 64), tickets(1), sum(1);
    last_block_sums<<<50, 64>>>(parts.d, (unsigned *)tickets.d, sum.d, kind);
    CHECK(sum[0] == 50 * 64 && tickets[0] == 0);
}

CASE(last_block)
{
    sum_in_last_block(DEVICE);
}
CASE(last_block_without_a_fence) // SAYS side that signals lacks a fence
{
    sum_in_last_block(NONE);
}

// Status and value share a word, so no fence is needed. Blocks count down, so each has to wait.
__global__ void look_back(volatile unsigned long long *status, int *out)
{
    const unsigned long long AGGREGATE = 1ull << 32, PREFIX = 2ull << 32;
    const int tile = (int)(gridDim.x - 1 - blockIdx.x);
    status[tile] = (tile ? AGGREGATE : PREFIX) | 3;
    unsigned before = 0;
    for (int other = tile - 1; other >= 0; other--) {
        unsigned long long word;
        while ((word = status[other]) == 0) {
        }
        before += (unsigned)word;
        if (word & PREFIX)
            break;
    }
    status[tile] = PREFIX | (before + 3);
    out[tile] = (int)before;
}

CASE(decoupled_look_back)
{
    Ints status(size_t{2} * 16), out(16);
    look_back<<<16, 1>>>((unsigned long long *)status.d, out.d);
    CHECK(out[15] == 45);
}

__global__ void meet_across_blocks(int *values, int *arrived, int *out)
{
    values[GID] = GID;
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence();
        atomicAdd(arrived, 1);
        while (atomicAdd(arrived, 0) < gridDim.x) {
        }
        __threadfence();
    }
    __syncthreads();
    out[GID] = values[gridDim.x * blockDim.x - 1 - GID];
}

CASE(grid_barrier_by_hand)
{
    Ints values(256), arrived(1), out(256);
    meet_across_blocks<<<4, 64>>>(values.d, arrived.d, out.d);
    CHECK(out[0] == 255);
}

__global__ void one_lane_waits(int *data, int *flag, int *out, bool tells_the_others)
{
    if (GID == 32) {
        // FAULT race/blocks: only_one_lane_has_acquired
        *data = 42;
        __threadfence();
        atomicExch(flag, 1);
    }
    if (GID == 0) {
        while (atomicAdd(flag, 0) == 0) {
        }
        __threadfence();
    }
    if (blockIdx.x == 0 && (!tells_the_others || __any_sync(~0u, GID == 0)))
        out[GID] = *data;
}

CASE(one_lane_acquires_for_its_warp)
{
    Ints data(1), flag(1), out(32);
    one_lane_waits<<<2, 32>>>(data.d, flag.d, out.d, true);
    CHECK(out[31] == 42);
}

CASE(only_one_lane_has_acquired)
{
    Ints data(1), flag(1), out(32);
    one_lane_waits<<<2, 32>>>(data.d, flag.d, out.d, false);
}
