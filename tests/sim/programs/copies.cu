// Asynchronous copies into shared memory, with each part of the hand-over left out in turn.
#include "cases.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda_pipeline.h>

enum { THREADS = 64, ROUNDS = 4 };
enum Lack { NOTHING, COMMIT, WAIT, TIGHT_WAIT, BARRIER_BEFORE_REFILL };

template <Lack LACKS> __device__ void fetch(int (*stages)[THREADS], const int *in, int round)
{
    if (round < ROUNDS)
        // FAULT race/async-copy: no_commit no_wait lax_wait refilled_too_soon
        __pipeline_memcpy_async(&stages[round % 2][threadIdx.x], &in[round * THREADS + threadIdx.x],
                                4);
    if (LACKS != COMMIT)
        __pipeline_commit();
}

template <Lack LACKS> __global__ void add_mirrored(const int *in, int *out)
{
    __shared__ int stages[2][THREADS];
    int sum = 0;
    fetch<LACKS>(stages, in, 0);
    for (int round = 0; round < (LACKS <= TIGHT_WAIT && LACKS != NOTHING ? 1 : ROUNDS); round++) {
        fetch<LACKS>(stages, in, round + 1);
        if (LACKS != WAIT)
            __pipeline_wait_prior(LACKS == TIGHT_WAIT ? 2 : 1);
        __syncthreads();
        // FAULT race/async-copy: no_commit no_wait lax_wait refilled_too_soon
        sum += stages[round % 2][THREADS - 1 - threadIdx.x];
        if (LACKS != BARRIER_BEFORE_REFILL)
            __syncthreads();
    }
    out[threadIdx.x] = sum;
}

__global__ void number(int *values)
{
    values[GID] = (int)GID;
}

static int first_sum(void (*kernel)(const int *, int *))
{
    Ints in((size_t)ROUNDS * THREADS), out(THREADS);
    number<<<ROUNDS, THREADS>>>(in.d);
    kernel<<<1, THREADS>>>(in.d, out.d);
    return out[0];
}

CASE(two_stages)
{
    CHECK(first_sum(add_mirrored<NOTHING>) == 63 + 127 + 191 + 255);
}
CASE(no_commit) // SAYS has not been committed
{
    first_sum(add_mirrored<COMMIT>);
}
CASE(no_wait)
{
    first_sum(add_mirrored<WAIT>);
}
CASE(lax_wait) // SAYS committed 1 group since
{
    first_sum(add_mirrored<TIGHT_WAIT>);
}
CASE(refilled_too_soon) // SAYS the copy starts too soon
{
    first_sum(add_mirrored<BARRIER_BEFORE_REFILL>);
}

template <bool READS_OWN> __global__ void wait_after_the_barrier(const int *in, int *out)
{
    __shared__ int tile[THREADS];
    // FAULT race/async-copy: no_barrier_after_the_wait
    __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], 4);
    __pipeline_commit();
    __syncthreads();
    __pipeline_wait_prior(0);
    // FAULT race/async-copy: no_barrier_after_the_wait
    out[threadIdx.x] = tile[READS_OWN ? threadIdx.x : threadIdx.x % 32];
}

CASE(own_copy_needs_no_barrier)
{
    CHECK(first_sum(wait_after_the_barrier<true>) == 0);
}
CASE(no_barrier_after_the_wait) // SAYS barrier
{
    first_sum(wait_after_the_barrier<false>);
}

__global__ void copy_as_a_group(const int *in, int *out)
{
    namespace cg = cooperative_groups;
    __shared__ int tile[2 * THREADS];
    const cg::thread_block block = cg::this_thread_block();
    cg::memcpy_async(block, tile, in, sizeof tile);
    cg::wait(block);
    out[threadIdx.x] = tile[2 * THREADS - 1 - threadIdx.x];
}

CASE(cooperative_groups)
{
    CHECK(first_sum(copy_as_a_group) == 127);
}
