// Blocks that use each other's shared memory, with each of their meetings left out in turn.
#ifdef __clang__                         // the linter
#define _CG_CLUSTER_INTRINSICS_AVAILABLE // NOLINT(bugprone-reserved-identifier)
#endif
#include "../../support/hopper.cuh"
#include "cases.cuh"

#include <cooperative_groups.h>

namespace cg = cooperative_groups;

enum { THREADS = 64, BYTES = THREADS * sizeof(int), BLOCKS = 4 };

static int first_result(void (*kernel)(int *))
{
    Ints values((size_t)BLOCKS * THREADS);
    kernel<<<BLOCKS, THREADS>>>(values.d);
    return values[0];
}

enum Lack { NOTHING, SECOND, LAST, ORDER, RANK, ROOM };

template <Lack LACKS> __global__ void __cluster_dims__(2, 1, 1) swap_tiles(int *out)
{
    __shared__ int tile[THREADS], inbox[THREADS];
    const cg::cluster_group cluster = cg::this_cluster();
    const int other = LACKS == RANK ? 2 : 1 - (int)cluster.block_rank();
    tile[threadIdx.x] = (int)GID;
    inbox[threadIdx.x] = 0;
    cluster.sync();
    // FAULT race/cluster: no_second_meeting relaxed_meeting
    // FAULT out-of-bounds/shared: no_such_block past_the_others_array
    cluster.map_shared_rank(inbox, other)[threadIdx.x + (LACKS == ROOM)] = 1000;
    if (LACKS == ORDER)
        PLAIN_PTX("barrier.cluster.arrive.relaxed; barrier.cluster.wait;");
    else if (LACKS == SECOND)
        __syncthreads();
    else
        cluster.sync();
    // FAULT race/cluster: no_second_meeting relaxed_meeting
    out[GID] = inbox[threadIdx.x];
    // FAULT race/exit: no_last_meeting
    out[GID] += cluster.map_shared_rank(tile, other)[threadIdx.x];
    if (LACKS != LAST)
        cluster.sync();
}

CASE(swap)
{
    CHECK(first_result(swap_tiles<NOTHING>) == 1000 + THREADS);
}
CASE(no_second_meeting)
{
    first_result(swap_tiles<SECOND>);
}
CASE(relaxed_meeting)
{
    first_result(swap_tiles<ORDER>);
}
CASE(no_last_meeting) // SAYS may exit while another block uses its shared memory
{
    first_result(swap_tiles<LAST>);
}
CASE(no_such_block) // SAYS rank above 1
{
    first_result(swap_tiles<RANK>);
}
CASE(past_the_others_array)
{
    first_result(swap_tiles<ROOM>);
}

__global__ void __cluster_dims__(2, 1, 1) write_at_once(int *out)
{
    __shared__ int inbox[THREADS];
    const cg::cluster_group cluster = cg::this_cluster();
    // FAULT race/cluster-start: no_first_meeting
    cluster.map_shared_rank(inbox, 1 - (int)cluster.block_rank())[threadIdx.x] = 1;
    cluster.sync();
    out[GID] = inbox[threadIdx.x];
}

CASE(no_first_meeting) // SAYS may not have started
{
    first_result(write_at_once);
}

// The first block loads a tile for both, twice.
template <Lack LACKS> __global__ void __cluster_dims__(2, 1, 1) share_loads(int *values)
{
    __shared__ __align__(16) int tile[THREADS];
    __shared__ uint64_t landed;
    if (threadIdx.x == 0)
        SET_UP(&landed, 1);
    CLUSTER_SYNC();
    int sum = 1;
    for (int round = 0; round < 2; round++) {
        if (threadIdx.x == 0)
            EXPECT(&landed, BYTES);
        if (threadIdx.x == 0 && blockIdx.x % 2 == 0)
            // FAULT race/refill: multicast_too_soon
            PTX("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::"
                "cluster [%0], [%1], %2, [%3], 3;" ::AT(tile),
                "l"(values + THREADS), "r"((int)BYTES), AT(&landed));
        WAIT(&landed, round);
        if (LACKS == SECOND)
            CLUSTER_SYNC();
        // FAULT race/refill: multicast_too_soon
        sum += tile[threadIdx.x] + 1;
        if (LACKS == SECOND)
            __syncthreads();
        else
            CLUSTER_SYNC();
    }
    if (GID == 0)
        *values = sum;
}

CASE(multicast)
{
    CHECK(first_result(share_loads<NOTHING>) == 3);
}
CASE(multicast_too_soon)
{
    first_result(share_loads<SECOND>);
}

__global__ void __cluster_dims__(2, 1, 1) meet_apart(int *)
{
    if (threadIdx.x < 32)
        // FAULT barrier-divergence/stalemate: two_barriers
        CLUSTER_SYNC();
    // FAULT barrier-divergence/stalemate: two_barriers
    __syncthreads();
}

CASE(two_barriers) // SAYS waits at the cluster's barrier
{
    first_result(meet_apart);
}
