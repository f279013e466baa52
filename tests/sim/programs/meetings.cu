// Barriers, shuffles and votes that some threads miss: by leaving first, or by going round them.
#include "cases.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

constexpr unsigned ALL = 0xffffffff;

// Once with a warp split in two, and once with the split between warps.
static void run(void (*kernel)(int *, unsigned))
{
    Ints out(512);
    kernel<<<1, 64>>>(out.d, 20);
    kernel<<<1, 64>>>(out.d, 32);
}

#define KERNEL(name) __global__ void name(int *out, unsigned n)

KERNEL(returns_first)
{
    if (GID >= n)
        return;
    for (unsigned turn = 0; turn < n; turn++) {
        out[GID] += __any_sync(ALL, turn > 3);
        __syncthreads();
    }
    out[64 + GID] = 1;
}

KERNEL(has_nothing_after_the_test)
{
    out[GID] = 1;
    if (GID < n && out[GID] > 0) {
        __syncthreads();
        out[64 + GID] = (int)__ballot_sync(ALL, GID % 2 == 1);
    }
}

KERNEL(stores_and_returns)
{
    if (GID >= n) {
        out[GID] = -1;
        return;
    }
    const int value = out[64 + GID];
    __syncthreads();
    out[GID] = value;
}

KERNEL(counts_and_returns)
{
    if (GID >= n) {
        atomicAdd(out, 1);
        return;
    }
    __syncthreads();
    atomicAdd(out, 1);
}

KERNEL(returns_from_a_loop)
{
    for (unsigned busy = n; busy > 0; busy /= 2) {
        for (unsigned turn = 0; turn < n / 8; turn++) {
            if (GID >= busy + turn)
                return;
            if (turn % 2 == 1)
                __syncthreads();
            out[GID]++;
        }
        __syncthreads();
    }
    out[64 + GID] = 1;
}

KERNEL(returns_after_all_skip)
{
    for (unsigned turn = 0; turn < n; turn++) {
        if (turn == 3 && GID >= n)
            return;
        if (turn % 4 == 3)
            __syncthreads();
        out[GID]++;
    }
}

KERNEL(strides_to_different_ends)
{
    for (unsigned i = GID; i < 128 + n; i += blockDim.x) {
        out[i] = 1;
        __syncthreads();
        out[i] += __any_sync(ALL, i % 2 == 1);
    }
}

struct Scope {
    int *done;
    __device__ ~Scope()
    {
        *done = 1;
    }
};

KERNEL(returns_through_a_destructor)
{
    const Scope scope{out + 64 + GID};
    if (GID >= n)
        return;
    __syncthreads();
    out[GID] = 1;
}

CASE(exits_before_meetings)
{
    run(returns_first);
    run(has_nothing_after_the_test);
    run(stores_and_returns);
    run(counts_and_returns);
    run(returns_from_a_loop);
    run(returns_after_all_skip);
    run(strides_to_different_ends);
    run(returns_through_a_destructor);
}

__device__ bool stage(int *out, unsigned n)
{
    if (GID >= n)
        return false;
    out[GID] = 1;
    // DEBUG barrier-divergence: return_from_function_only
    __syncthreads();
    return true;
}

__device__ __forceinline__ void whole_body(int *out, unsigned n)
{
    if (GID >= n)
        return;
    cooperative_groups::this_thread_block().sync();
    out[GID] = 1;
}

KERNEL(ends_with_a_call)
{
    out[64 + GID] = 1;
    stage(out, n);
}

KERNEL(ends_with_an_inlined_call)
{
    whole_body(out, n);
}

KERNEL(passes_the_exit_on)
{
    if (!stage(out, n))
        return;
    out[64 + GID] = out[0];
}

CASE(exits_in_functions)
{
    run(ends_with_a_call);
    run(ends_with_an_inlined_call);
    run(passes_the_exit_on);
}

KERNEL(goes_on_after_a_call)
{
    stage(out, n);
    out[64 + GID] = 1;
}

CASE(return_from_function_only)
{
    run(goes_on_after_a_call);
}

KERNEL(names_those_who_come)
{
    for (unsigned turn = 0; turn < 4; turn++) {
        if (GID >= n + 4 - turn)
            return;
        const bool is_busy = (GID + turn) % 3 == 0;
        const unsigned busy = __ballot_sync(ALL, is_busy);
        if (is_busy)
            out[GID] += __shfl_sync(busy, 1, __ffs((int)busy) - 1);
        out[64 + GID] = __shfl_xor_sync(GID % 32 < 16 ? 0xffff : 0xffff0000, 1, 0);
    }
}

CASE(true_masks)
{
    run(names_those_who_come);
}

KERNEL(barrier_inside_test)
{
    if (GID < n) {
        out[GID] = 1;
        // FAULT barrier-divergence: lanes_skip_barrier warp_skips_barrier
        __syncthreads();
    }
    out[64 + GID] = 2;
}

CASE(lanes_skip_barrier)
{
    Ints out(128);
    barrier_inside_test<<<1, 32>>>(out.d, 20);
}

CASE(warp_skips_barrier)
{
    Ints out(128);
    barrier_inside_test<<<1, 64>>>(out.d, 32);
}

KERNEL(barrier_inside_else)
{
    if (GID >= n) {
        atomicAdd(out, 1);
    } else {
        if (out[64 + GID] < 0)
            return;
        // DEBUG barrier-divergence: barrier_in_else
        __syncthreads();
    }
    out[128 + GID] = 2;
}

CASE(barrier_in_else)
{
    run(barrier_inside_else);
}

KERNEL(halves)
{
    for (unsigned busy = n; busy > 0; busy /= 2) {
        if (GID >= busy)
            continue;
        out[GID]++;
        // FAULT barrier-divergence: idle_threads_go_round
        __syncthreads();
    }
}

CASE(idle_threads_go_round)
{
    run(halves);
}

KERNEL(strides_and_goes_on)
{
    int sum = 0;
    for (unsigned i = GID; i < 128 + n; i += blockDim.x) {
        sum += out[i];
        // FAULT barrier-divergence: loop_ends_at_different_turns
        __syncthreads();
    }
    out[256 + GID] = sum;
}

CASE(loop_ends_at_different_turns)
{
    run(strides_and_goes_on);
}

KERNEL(votes_inside_test)
{
    unsigned value = GID;
    if (GID < n)
        // FAULT barrier-divergence/mask: lanes_skip_vote
        value = __ballot_sync(ALL, value % 2 == 1);
    out[GID] = (int)value;
}

CASE(lanes_skip_vote)
{
    run(votes_inside_test);
}

CASE(warp_skips_vote)
{
    Ints out(64);
    votes_inside_test<<<1, 64>>>(out.d, 32);
    CHECK(out[0] == (int)0xaaaaaaaa);
}

KERNEL(shuffles_inside_test)
{
    int value = (int)GID;
    if (GID < n)
        // FAULT barrier-divergence/mask: lanes_skip_shuffle
        value = __shfl_sync(ALL, value, 0);
    out[GID] = value;
}

CASE(lanes_skip_shuffle)
{
    run(shuffles_inside_test);
}

KERNEL(waits_inside_test)
{
    if (GID < n)
        // FAULT barrier-divergence/mask: lanes_skip_syncwarp
        __syncwarp();
    out[GID] = 1;
}

CASE(lanes_skip_syncwarp)
{
    run(waits_inside_test);
}

KERNEL(gives_two_masks)
{
    // FAULT barrier-divergence/mask: masks_differ
    out[GID] = (int)__ballot_sync(GID % 32 < 16 ? ALL : 0xffff0000, n > 0);
}

CASE(masks_differ) // SAYS give different masks
{
    run(gives_two_masks);
}

KERNEL(reads_past_the_mask)
{
    if (GID < 8)
        // FAULT uninitialized/shuffle: shuffle_from_outside_the_mask
        atomicAdd(out, __shfl_down_sync(0xff, (int)n, 4));
}

CASE(shuffle_from_outside_the_mask) // SAYS reads from lanes outside its mask
{
    run(reads_past_the_mask);
}

__global__ void sum_wide_tiles(int *sums)
{
    namespace cg = cooperative_groups;
    const auto tile = cg::tiled_partition<64>(cg::this_thread_block());
    sums[GID] = cg::reduce(tile, (int)threadIdx.x, cg::plus<int>());
}

CASE(wide_tiles)
{
    Ints sums(256);
    sum_wide_tiles<<<2, 128>>>(sums.d);
    CHECK(sums[0] == 2016 && sums[255] == 6112);
}
