// Keeps the latest fences, each with all that came before it.
#include "sim/check/async/proxy.h"

enum { KEPT_FENCES = 1 << 12 };

typedef struct {
    Stamp stamp; // of lane 0
    uint32_t lanes;
    uint64_t block;
    PtxSpace space;
    Knowledge *past;
} Fence;

static void clear_fence(void *fence)
{
    knowledge_set(&((Fence *)fence)->past, NULL);
}

GArray *proxy_create_fences(void)
{
    GArray *fences = g_array_new(false, true, sizeof(Fence));
    g_array_set_clear_func(fences, clear_fence);
    return fences;
}

static Fence *fence_at(const Async *async, uint64_t number)
{
    return &g_array_index(async->fences, Fence, number % KEPT_FENCES);
}

void proxy_note_fence(Async *async, const ExecThreads *threads, PtxSpace space)
{
    if (async->fence_count < KEPT_FENCES)
        g_array_set_size(async->fences, async->fences->len + 1);
    Fence *fence = fence_at(async, async->fence_count++);
    clear_fence(fence);
    handover_publish(async->order, threads, PTX_ORDER_RELEASE, &fence->past);
    *fence = (Fence){order_stamp(async->order, threads), threads->lanes, threads->block->number,
                     space, fence->past};
}

static uint64_t first_fence_after(const Async *async, Stamp write)
{
    uint64_t low = async->fence_count - async->fences->len;
    for (uint64_t high = async->fence_count; low < high;) {
        const uint64_t middle = low + (high - low) / 2;
        if (stamp_time(fence_at(async, middle)->stamp) > stamp_time(write))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static bool leads_to(const Async *async, const Fence *fence, uint32_t warp, uint32_t lanes)
{
    // A warp that multiplies knows what any of its lanes does, and they seldom differ.
    const uint32_t thread = warp * SIM_WARP_LANES + lowest_lane(lanes);
    const bool is_own = fence->block == async->order->running->number &&
                        stamp_thread(fence->stamp) == warp * SIM_WARP_LANES;
    if (is_own && (fence->lanes & lanes))
        return true;
    FOR_EACH_LANE (lane, fence->lanes)
        if (order_precedes(async->order, stamp_along(fence->stamp, lane), thread, false))
            return true;
    return false;
}

bool proxy_is_fenced(const Async *async, Stamp write, PtxSpace space, uint32_t warp, uint32_t lanes)
{
    const uint64_t block = order_block_at(async->order, stamp_time(write));
    const uint64_t first = first_fence_after(async, write);
    // The one that it had may have been forgotten.
    if (async->fence_count > KEPT_FENCES && first == async->fence_count - KEPT_FENCES)
        return true;
    for (uint64_t number = first; number < async->fence_count; number++) {
        const Fence *fence = fence_at(async, number);
        if (fence->space != PTX_SPACE_GENERIC && fence->space != space)
            continue;
        const uint32_t own_lane = 1U << stamp_thread(write) % SIM_WARP_LANES;
        const bool is_writers = fence->block == block &&
                                in_one_warp(stamp_thread(fence->stamp), stamp_thread(write)) &&
                                (fence->lanes & own_lane);
        if ((is_writers || order_covers(fence->past, block, write)) &&
            leads_to(async, fence, warp, lanes))
            return true;
    }
    return false;
}
