// Bulk copies and the mbarriers that go with them, with each part of the hand-over wrong in turn.
#include "../../support/hopper.cuh"
#include "cases.cuh"

#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda/pipeline>

enum { THREADS = 64, BYTES = THREADS * sizeof(int), ROUNDS = 3 };

__global__ void number(int *values)
{
    values[GID] = (int)GID;
}

static int first_result(void (*kernel)(const int *, int *))
{
    Ints in((size_t)ROUNDS * THREADS), out((size_t)ROUNDS * THREADS);
    number<<<ROUNDS, THREADS>>>(in.d);
    kernel<<<1, THREADS>>>(in.d, out.d);
    return out[0];
}

enum Load { RIGHT, NO_WAIT, EARLY_REFILL, SAME_PARITY, FEW_BYTES, MANY_BYTES, ODD_PLACE, NO_SYNC };

template <Load HOW> __global__ void load_in_rounds(const int *in, int *out)
{
    __shared__ __align__(16) int tile[THREADS + 2];
    __shared__ uint64_t landed;
    tile[threadIdx.x] = 0;
    PROXY_FENCE();
    if (HOW == NO_SYNC)
        __syncthreads();
    if (threadIdx.x == 0)
        // FAULT race/mbarrier-init: used_before_set_up
        SET_UP(&landed, 1);
    if (HOW != NO_SYNC)
        __syncthreads();
    int sum = 0;
    const int rounds = HOW == RIGHT ? ROUNDS : HOW == EARLY_REFILL || HOW == SAME_PARITY ? 2 : 1;
    for (int round = 0; round < rounds; round++) {
        if (threadIdx.x == 0) {
            // FAULT race/byte-count: too_few_bytes
            // FAULT timeout/deadlock: too_many_bytes
            EXPECT(&landed, BYTES + (HOW == FEW_BYTES ? -16 : HOW == MANY_BYTES ? 16 : 0));
            // FAULT race/bulk-load: no_wait same_parity too_few_bytes
            // FAULT race/phase: same_parity
            // FAULT race/refill: refilled_too_soon
            // FAULT race/byte-count: too_few_bytes
            // FAULT misaligned/unit: odd_destination
            BULK_LOAD(tile + (HOW == ODD_PLACE ? 2 : 0), in + (size_t)round * THREADS, BYTES,
                      &landed);
        }
        if (HOW == NO_WAIT || HOW == SAME_PARITY)
            __syncthreads();
        if (HOW != NO_WAIT)
            // FAULT race/phase: same_parity
            // FAULT timeout/deadlock: too_many_bytes
            // FAULT race/mbarrier-init: used_before_set_up
            WAIT(&landed, HOW == SAME_PARITY ? 0 : round % 2);
        if (HOW == EARLY_REFILL)
            __syncthreads();
        // FAULT race/bulk-load: no_wait same_parity too_few_bytes
        // FAULT race/refill: refilled_too_soon
        sum += tile[THREADS - 1 - threadIdx.x];
        if (HOW != EARLY_REFILL)
            __syncthreads();
    }
    out[threadIdx.x] = sum;
}

CASE(loads)
{
    CHECK(first_result(load_in_rounds<RIGHT>) == 63 + 127 + 191);
}
CASE(no_wait) // SAYS end of phase 0 of its mbarrier
{
    first_result(load_in_rounds<NO_WAIT>);
}
CASE(refilled_too_soon) // SAYS while a thread may be reading it
{
    first_result(load_in_rounds<EARLY_REFILL>);
}
CASE(same_parity) // SAYS belongs to phase 1
{
    first_result(load_in_rounds<SAME_PARITY>);
}
CASE(too_few_bytes) // SAYS 240 bytes
{
    first_result(load_in_rounds<FEW_BYTES>);
}
CASE(too_many_bytes) // SAYS 272 bytes are announced and 256 are copied
{
    first_result(load_in_rounds<MANY_BYTES>);
}
CASE(odd_destination)
{
    first_result(load_in_rounds<ODD_PLACE>);
}
CASE(used_before_set_up)
{
    first_result(load_in_rounds<NO_SYNC>);
}

enum Store { SOUND, NO_FENCE, LATE_FENCE, FENCE_BY_ONE, NO_BARRIER, REUSED, READ_BACK, ABANDONED };

template <Store HOW> __global__ void store_tile(const int *in, int *out)
{
    __shared__ __align__(16) int tile[THREADS];
    // FAULT race/proxy: no_proxy_fence fence_after_the_barrier
    // FAULT race/unready: no_barrier_before_the_store
    tile[THREADS - 1 - threadIdx.x] = in[threadIdx.x];
    if (HOW != NO_FENCE && HOW != LATE_FENCE && HOW != FENCE_BY_ONE)
        PROXY_FENCE();
    if (HOW != NO_BARRIER)
        __syncthreads();
    if ((HOW == LATE_FENCE && threadIdx.x > 0) || HOW == FENCE_BY_ONE)
        PROXY_FENCE();
    if (threadIdx.x != 0 && HOW != NO_BARRIER)
        return;
    if (threadIdx.x == THREADS - 1 || HOW != NO_BARRIER)
        // FAULT race/proxy: no_proxy_fence fence_after_the_barrier
        // FAULT race/unready: no_barrier_before_the_store
        // FAULT race/bulk-store: source_reused read_back_too_soon
        // FAULT race/exit: exit_under_a_store
        BULK_STORE(out, tile, BYTES);
    PLAIN_PTX("cp.async.bulk.commit_group;");
    if (HOW != REUSED && HOW != ABANDONED)
        PLAIN_PTX("cp.async.bulk.wait_group.read 0;");
    if (HOW == SOUND || HOW == REUSED)
        // FAULT race/bulk-store: source_reused
        tile[0] = 0;
    if (HOW == READ_BACK)
        // FAULT race/bulk-store: read_back_too_soon
        out[THREADS] = out[0];
}

CASE(stores)
{
    CHECK(first_result(store_tile<SOUND>) == 63);
}
CASE(the_starter_may_fence_for_all)
{
    CHECK(first_result(store_tile<FENCE_BY_ONE>) == 63);
}
CASE(no_proxy_fence) // SAYS no fence.proxy.async for shared memory
{
    first_result(store_tile<NO_FENCE>);
}
CASE(fence_after_the_barrier)
{
    first_result(store_tile<LATE_FENCE>);
}
CASE(no_barrier_before_the_store)
{
    first_result(store_tile<NO_BARRIER>);
}
CASE(source_reused) // SAYS has not waited for it yet
{
    first_result(store_tile<REUSED>);
}
CASE(read_back_too_soon) // SAYS only that its source is free
{
    first_result(store_tile<READ_BACK>);
}
CASE(exit_under_a_store) // SAYS while a copy reads its shared memory
{
    first_result(store_tile<ABANDONED>);
}

// One warp fills the slot, and the other empties it.
template <int ARRIVALS, bool STARTS_EMPTY> __global__ void hand_over(const int *in, int *out)
{
    __shared__ int slot[32];
    __shared__ uint64_t full, empty;
    if (threadIdx.x == 0) {
        // FAULT timeout/deadlock: too_few_arrive
        // FAULT race/arrivals: too_many_arrive
        SET_UP(&full, ARRIVALS);
        SET_UP(&empty, 32);
    }
    __syncthreads();
    int sum = 0;
    for (int round = 0; round < (ARRIVALS == 32 ? ROUNDS : 1); round++) {
        if (threadIdx.x < 32) {
            // FAULT timeout/deadlock: each_waits_for_the_other
            WAIT(&empty, (round + STARTS_EMPTY) % 2);
            slot[threadIdx.x] = in[round * THREADS + threadIdx.x];
            // FAULT race/arrivals: too_many_arrive
            ARRIVE(&full);
        } else if (ARRIVALS >= 32) {
            // FAULT timeout/deadlock: too_few_arrive each_waits_for_the_other
            WAIT(&full, round % 2);
            sum += slot[THREADS - 1 - threadIdx.x];
            ARRIVE(&empty);
        }
    }
    out[THREADS - 1 - threadIdx.x] = sum;
}

CASE(producer_and_consumer)
{
    CHECK(first_result(hand_over<32, true>) == 64 + 128);
}
CASE(too_few_arrive) // SAYS has had 32 of its 64 arrivals
{
    first_result(hand_over<64, true>);
}
CASE(too_many_arrive)
{
    first_result(hand_over<1, true>);
}
CASE(each_waits_for_the_other) // SAYS waits for the end of phase 0
{
    first_result(hand_over<32, false>);
}

__global__ void arrive_at_nothing(const int *, int *)
{
    __shared__ uint64_t barrier;
    // FAULT uninitialized/mbarrier: never_set_up
    ARRIVE(&barrier);
}

CASE(never_set_up)
{
    first_result(arrive_at_nothing);
}

// Clang, which lints this file, allows no constructor in shared memory.
template <typename Type> __device__ Type &shared_room_for()
{
    __shared__ __align__(8) char room[sizeof(Type)];
    return *(Type *)room;
}

template <bool WAITS> __global__ void use_a_barrier(const int *in, int *out)
{
    __shared__ __align__(16) int tile[THREADS];
    auto &barrier = shared_room_for<cuda::barrier<cuda::thread_scope_block>>();
    if (threadIdx.x == 0)
        init(&barrier, THREADS);
    __syncthreads();
    if (threadIdx.x == 0)
        // FAULT race/bulk-load: barrier_without_a_wait
        cuda::memcpy_async(tile, in, cuda::aligned_size_t<16>(BYTES), barrier);
    __syncthreads();
    if (WAITS)
        barrier.arrive_and_wait();
    else
        (void)barrier.arrive();
    // FAULT race/bulk-load: barrier_without_a_wait
    out[threadIdx.x] = tile[THREADS - 1 - threadIdx.x];
}

CASE(library_barrier)
{
    CHECK(first_result(use_a_barrier<true>) == 63);
}
CASE(barrier_without_a_wait)
{
    first_result(use_a_barrier<false>);
}

__global__ void use_a_pipeline(const int *in, int *out)
{
    __shared__ int stages[2][THREADS];
    auto &state = shared_room_for<cuda::pipeline_shared_state<cuda::thread_scope_block, 2>>();
    auto pipeline = cuda::make_pipeline(cooperative_groups::this_thread_block(), &state);
    int sum = 0;
    for (int round = 0; round <= ROUNDS; round++) {
        if (round < ROUNDS) {
            pipeline.producer_acquire();
            cuda::memcpy_async(&stages[round % 2][threadIdx.x], &in[round * THREADS + threadIdx.x],
                               sizeof(int), pipeline);
            pipeline.producer_commit();
        }
        if (round > 0) {
            pipeline.consumer_wait();
            sum += stages[(round - 1) % 2][THREADS - 1 - threadIdx.x];
            pipeline.consumer_release();
        }
    }
    out[threadIdx.x] = sum;
}

CASE(library_pipeline)
{
    CHECK(first_result(use_a_pipeline) == 63 + 127 + 191);
}

__global__ void load_by_map(const __grid_constant__ CUtensorMap map, int *out)
{
    __shared__ __align__(128) int tile[THREADS];
    __shared__ uint64_t landed;
    SET_UP(&landed, 1);
    EXPECT(&landed, BYTES);
    // FAULT crash/operand: forged_map
    // FAULT out-of-bounds/global: map_past_its_memory
    PTX("cp.async.bulk.tensor.1d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], "
        "[%1, {32}], [%2];" ::AT(tile),
        "l"(&map), AT(&landed));
    WAIT(&landed, 0);
    *out = tile[31] + tile[32];
}

static int sum_at_the_edge(cuuint64_t side)
{
    Ints in(THREADS), out(1);
    number<<<1, THREADS>>>(in.d);
    const cuuint32_t box = THREADS, step = 1;
    CUtensorMap map = {};
    if (side > 0)
        find_encoder()(&map, CU_TENSOR_MAP_DATA_TYPE_INT32, 1, in.d, &side, &side, &box, &step, {},
                       {}, {}, {});
    load_by_map<<<1, 1>>>(map, out.d);
    return out[0];
}

CASE(map_fills_past_its_edge)
{
    CHECK(sum_at_the_edge(THREADS) == 63);
}
CASE(map_past_its_memory)
{
    sum_at_the_edge(THREADS + 4);
}
CASE(forged_map) // SAYS not one that cuTensorMapEncodeTiled made
{
    sum_at_the_edge(0);
}
