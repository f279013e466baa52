// The lanes of a warp nearly always know the same, so each step is worked out once for them all.
#include "sim/check/races/handover.h"

static void join_views(const BlockOrder *block, uint32_t warp, uint32_t lanes, View view,
                       Knowledge **into)
{
    const Knowledge *last = NULL;
    FOR_EACH_LANE (lane, block->threads ? lanes : 0) {
        Knowledge *own = block->threads[warp * SIM_WARP_LANES + lane].views[view];
        if (own != last)
            knowledge_join(into, own);
        last = own;
    }
}

void handover_publish(Order *order, const ExecThreads *threads, PtxOrder strength, Knowledge **into)
{
    const BlockOrder *block = order->running;
    room_take(order->room, KNOWLEDGE_STEP_BYTES);
    order->is_fine = true;
    if (strength < PTX_ORDER_RELEASE) {
        join_views(block, threads->warp, threads->lanes, VIEW_FENCED_TO_BLOCK, into);
        return;
    }
    const uint32_t time = order_tick(order);
    const bool is_whole = threads->lanes == UINT32_MAX;
    FOR_EACH_LANE (lane, is_whole ? 1 : threads->lanes)
        order_add_past(into, block, threads->warp * SIM_WARP_LANES + lane, time);
    if (is_whole) {
        join_views(block, threads->warp, UINT32_MAX, VIEW_KNOWN, into);
        knowledge_add(into, order_key(block->number, WHO_WARPS + threads->warp), time);
    }
}

void handover_learn(Order *order, const ExecThreads *threads, PtxOrder strength, Knowledge *news)
{
    const View view = strength == PTX_ORDER_RELAXED ? VIEW_OBSERVED_IN_BLOCK : VIEW_KNOWN;
    Knowledge *before = NULL;
    Knowledge *after = NULL;
    room_take(order->room, KNOWLEDGE_STEP_BYTES);
    FOR_EACH_LANE (lane, news ? threads->lanes : 0) {
        Knowledge **own = &order_views(order->running, threads->warp * SIM_WARP_LANES + lane)[view];
        if (!after || *own != before) {
            knowledge_set(&before, *own);
            knowledge_set(&after, *own);
            knowledge_join(&after, news);
        }
        knowledge_set(own, after);
    }
    knowledge_set(&before, NULL);
    knowledge_set(&after, NULL);
}

uint64_t handover_heard(const Order *order, const ExecThreads *threads, uint64_t key)
{
    const ThreadOrder *all = order->running->threads;
    uint64_t latest = 0;
    for (View view = VIEW_KNOWN; all && view <= VIEW_OBSERVED_IN_DEVICE; view++) {
        const Knowledge *last = NULL;
        FOR_EACH_LANE (lane, threads->lanes) {
            const Knowledge *own = all[threads->warp * SIM_WARP_LANES + lane].views[view];
            const uint64_t time = own == last ? 0 : knowledge_time(own, key);
            latest = MAX(latest, time);
            last = own;
        }
    }
    return latest;
}

void handover_pool(const BlockOrder *block, Knowledge **into)
{
    for (uint32_t first = 0; first < block->thread_count; first += SIM_WARP_LANES) {
        const uint32_t lanes =
            UINT32_MAX >> (SIM_WARP_LANES - MIN(block->thread_count - first, SIM_WARP_LANES));
        for (View view = VIEW_KNOWN; view <= VIEW_OBSERVED_IN_DEVICE; view++)
            join_views(block, first / SIM_WARP_LANES, lanes, view, into);
    }
}
