// Follows barriers, fences, releases and acquires.
#include "sim/check/races/order.h"

typedef struct {
    uint32_t began_at;
    uint64_t block;
} Turn;

static void clear_views(ThreadOrder *thread)
{
    for (int view = 0; view < VIEW_COUNT; view++)
        if (thread->views[view])
            knowledge_set(&thread->views[view], NULL);
}

Knowledge **order_views(BlockOrder *block, uint32_t thread)
{
    if (!block->threads)
        block->threads = g_new0(ThreadOrder, block->thread_count);
    block->has_lane_order = true;
    return block->threads[thread].views;
}

void released_destroy(void *released)
{
    Released *word = released;
    knowledge_set(&word->to_device, NULL);
    knowledge_set(&word->to_block, NULL);
    g_free(word);
}

void order_init(Order *order, Room *room)
{
    *order = (Order){.turns = g_array_new(false, false, sizeof(Turn)), .room = room};
}

void order_clear(Order *order)
{
    g_array_unref(order->turns);
}

static void on_block_begin(void *context, ExecBlock *block)
{
    Order *order = context;
    BlockOrder *state = g_new0(BlockOrder, 1);
    state->number = block->number;
    state->thread_count = block->thread_count;
    block->checker = state;
    order->has_interleaved |= order->live_blocks++ > 0;
    order_enter(order, block);
    state->began_at = state->resumed_at;
}

static void on_block_end(void *context, ExecBlock *block)
{
    Order *order = context;
    BlockOrder *state = block->checker;
    for (uint32_t warp = 0; warp < block->warp_count; warp++)
        g_free(state->warps[warp].seen);
    for (uint32_t thread = 0; state->threads && thread < state->thread_count; thread++)
        clear_views(&state->threads[thread]);
    for (int id = 0; id < ORDER_BARRIER_IDS; id++)
        knowledge_set(&state->arrived[id], NULL);
    if (order->running == state)
        order->running = NULL;
    order->live_blocks--;
    g_free(state->threads);
    g_free(state);
    block->checker = NULL;
}

void order_begin_turn(Order *order, BlockOrder *block)
{
    order->running = block;
    block->resumed_at = order_tick(order);
    const Turn turn = {block->resumed_at, block->number};
    room_take_entry(order->room, order->turns->len, sizeof turn);
    g_array_append_val(order->turns, turn);
}

uint64_t order_block_at(const Order *order, uint32_t time)
{
    guint low = 0;
    for (guint high = order->turns->len; high - low > 1;) {
        const guint middle = low + (high - low) / 2;
        if (g_array_index(order->turns, Turn, middle).began_at <= time)
            low = middle;
        else
            high = middle;
    }
    return g_array_index(order->turns, Turn, low).block;
}

bool order_covers(const Knowledge *knowledge, uint64_t block, Stamp stamp)
{
    const uint32_t time = stamp_time(stamp);
    const uint32_t thread = stamp_thread(stamp);
    return time < knowledge_time(knowledge, order_key(block, thread)) ||
           time < knowledge_time(knowledge, order_key(block, WHO_BLOCK)) ||
           time < knowledge_time(knowledge, order_key(block, WHO_WARPS + thread / SIM_WARP_LANES));
}

// The views up to this one order an access.
static View last_view(bool is_strong)
{
    return is_strong ? VIEW_OBSERVED_IN_DEVICE : VIEW_KNOWN;
}

bool order_lanes_know(const Order *order, Stamp earlier, uint32_t thread, bool is_strong)
{
    const BlockOrder *block = order->running;
    const WarpOrder *warp = &block->warps[thread / SIM_WARP_LANES];
    const uint32_t other = stamp_thread(earlier);
    if (warp->seen && in_one_warp(other, thread) && order_in_running_block(order, earlier) &&
        stamp_time(earlier) < warp->seen[thread % SIM_WARP_LANES][other % SIM_WARP_LANES])
        return true;

    for (View view = VIEW_KNOWN; block->threads && view <= last_view(is_strong); view++) {
        const Knowledge *knowledge = block->threads[thread].views[view];
        if (knowledge &&
            order_covers(knowledge, order_block_at(order, stamp_time(earlier)), earlier))
            return true;
    }
    return false;
}

void order_add_past(Knowledge **knowledge, const BlockOrder *block, uint32_t thread, uint32_t time)
{
    const uint32_t lane = thread % SIM_WARP_LANES;
    const WarpOrder *warp = &block->warps[thread / SIM_WARP_LANES];
    if (block->threads)
        knowledge_join(knowledge, block->threads[thread].views[VIEW_KNOWN]);
    knowledge_add(knowledge, order_key(block->number, WHO_BLOCK), block->barrier_at);
    knowledge_add(knowledge, order_key(block->number, WHO_WARPS + thread / SIM_WARP_LANES),
                  warp->synced_at);
    for (uint32_t other = 0; warp->seen && other < SIM_WARP_LANES; other++)
        knowledge_add(knowledge, order_key(block->number, thread - lane + other),
                      warp->seen[lane][other]);
    knowledge_add(knowledge, order_key(block->number, thread), time);
}

// What a thread has read from flags now orders its plain accesses too.
static void promote_within(Knowledge **views, PtxScope scope)
{
    const View last = scope == PTX_SCOPE_BLOCK ? VIEW_OBSERVED_IN_BLOCK : VIEW_OBSERVED_IN_DEVICE;
    for (View view = VIEW_OBSERVED_IN_BLOCK; view <= last; view++) {
        if (views[view]) {
            knowledge_join(&views[VIEW_KNOWN], views[view]);
            knowledge_set(&views[view], NULL);
        }
    }
}

// Threads that meet pool what they know. What one of them fenced, any of them can then publish.
static void pool_views(BlockOrder *block, uint32_t first, uint32_t count, uint32_t lanes, int views)
{
    for (int view = 0; view < views; view++) {
        Knowledge *pooled = NULL;
        for (uint32_t i = 0; i < count; i++) {
            Knowledge *own = block->threads[first + i].views[view];
            if ((lanes >> i % SIM_WARP_LANES & 1) && own && own != pooled)
                knowledge_join(&pooled, own);
        }
        for (uint32_t i = 0; pooled && i < count; i++) {
            Knowledge **own = &block->threads[first + i].views[view];
            if ((lanes >> i % SIM_WARP_LANES & 1) && *own != pooled)
                knowledge_set(own, pooled);
        }
        knowledge_set(&pooled, NULL);
    }
}

static void on_barrier_arrive(void *context, const ExecThreads *threads, uint32_t id)
{
    Order *order = context;
    BlockOrder *block = order_enter(order, threads->block);
    const uint32_t time = order_tick(order);
    order->is_fine = true;
    FOR_EACH_LANE (lane, threads->lanes)
        order_add_past(&block->arrived[id % ORDER_BARRIER_IDS], block,
                       threads->warp * SIM_WARP_LANES + lane, time);
}

static void on_barrier(void *context, const ExecBarrier *barrier)
{
    Order *order = context;
    BlockOrder *block = order_enter(order, barrier->block);
    Knowledge **arrived = &block->arrived[barrier->id % ORDER_BARRIER_IDS];
    if (barrier->is_whole_block) {
        block->barrier_at = order_tick(order);
        // NVIDIA's own last-block reduction has a barrier, and no fence, after it reads the count.
        for (uint32_t thread = 0; block->threads && thread < block->thread_count; thread++)
            promote_within(block->threads[thread].views, PTX_SCOPE_DEVICE);
        if (block->threads)
            pool_views(block, 0, block->thread_count, UINT32_MAX, VIEW_COUNT);
    } else {
        for (uint32_t thread = 0; thread < block->thread_count; thread++)
            if (barrier->waited[thread / SIM_WARP_LANES] >> thread % SIM_WARP_LANES & 1)
                knowledge_join(&order_views(block, thread)[VIEW_KNOWN], *arrived);
    }
    knowledge_set(arrived, NULL);
}

static void meet_some_lanes(WarpOrder *warp, uint32_t lanes, uint32_t time)
{
    if (!warp->seen)
        warp->seen = g_malloc0(SIM_WARP_LANES * sizeof warp->seen[0]);
    uint32_t merged[SIM_WARP_LANES] = {0};
    FOR_EACH_LANE (lane, lanes) {
        const uint32_t *seen = warp->seen[lane];
        for (uint32_t other = 0; other < SIM_WARP_LANES; other++)
            merged[other] = MAX(merged[other], seen[other]);
        merged[lane] = time;
    }
    FOR_EACH_LANE (lane, lanes)
        memcpy(warp->seen[lane], merged, sizeof merged);
}

static void pass_warp_barrier(Order *order, BlockOrder *block, const ExecThreads *threads)
{
    WarpOrder *warp = &block->warps[threads->warp];
    // Lanes that have exited are not waited for, but a mask that names them covers what they did.
    if ((threads->block->live_lanes[threads->warp] & ~threads->lanes) == 0) {
        warp->synced_at = order_tick(order);
    } else {
        meet_some_lanes(warp, threads->lanes, order_tick(order));
        block->has_lane_order = order->is_fine = true;
    }
}

// Cooperative groups have one lane acquire for the rest, and tell them by a shuffle. What the lanes
// themselves wrote is ordered only by a __syncwarp.
static void on_warp_sync(void *context, const ExecThreads *threads, ExecWarpSyncKind kind)
{
    BlockOrder *block = order_enter(context, threads->block);
    if (kind == EXEC_WARP_BARRIER)
        pass_warp_barrier(context, block, threads);
    if (block->threads)
        pool_views(block, threads->warp * SIM_WARP_LANES, SIM_WARP_LANES, threads->lanes,
                   kind == EXEC_WARP_BARRIER ? VIEW_COUNT : VIEW_FENCED_TO_BLOCK);
}

static void on_fence(void *context, const ExecThreads *threads, PtxOrder strength, PtxScope scope)
{
    Order *order = context;
    order->has_fences = order->is_fine = true;
    room_take(order->room, (uint64_t)count_lanes(threads->lanes) * KNOWLEDGE_STEP_BYTES);
    BlockOrder *block = order_enter(order, threads->block);
    const uint32_t time = block->fenced_at = order_tick(order);
    FOR_EACH_LANE (lane, threads->lanes) {
        const uint32_t thread = threads->warp * SIM_WARP_LANES + lane;
        Knowledge **views = order_views(block, thread);
        if (strength != PTX_ORDER_RELEASE)
            promote_within(views, scope);
        if (strength != PTX_ORDER_ACQUIRE) {
            order_add_past(&views[VIEW_FENCED_TO_BLOCK], block, thread, time);
            if (scope != PTX_SCOPE_BLOCK)
                knowledge_set(&views[VIEW_FENCED_TO_DEVICE], views[VIEW_FENCED_TO_BLOCK]);
        }
    }
}

ExecObserver order_observer(Order *order)
{
    return (ExecObserver){.context = order,
                          .block_begin = on_block_begin,
                          .block_end = on_block_end,
                          .barrier_arrive = on_barrier_arrive,
                          .barrier = on_barrier,
                          .warp_sync = on_warp_sync,
                          .fence = on_fence};
}

static bool reaches_device(const ExecAccess *access)
{
    return access->order == PTX_ORDER_VOLATILE || access->scope != PTX_SCOPE_BLOCK;
}

void order_acquire(Order *order, uint32_t thread, const ExecAccess *access, const Released *word)
{
    BlockOrder *block = order->running;
    Knowledge **views = order_views(block, thread);
    if (word && word->block == block->number)
        knowledge_join(&views[VIEW_OBSERVED_IN_BLOCK], word->to_block);
    if (word && reaches_device(access))
        knowledge_join(&views[VIEW_OBSERVED_IN_DEVICE], word->to_device);
    // A thread may wait with relaxed loads, and then acquire with one more that it does not check.
    if (access_acquires(access))
        promote_within(views, access->scope);
}

void order_observe(Order *order, uint32_t thread, uint64_t word)
{
    room_take(order->room, KNOWLEDGE_STEP_BYTES);
    knowledge_add(&order_views(order->running, thread)[VIEW_KNOWN], KEY_OF_WORD | word, order->now);
}

bool order_has_observed(const Order *order, uint32_t thread, uint64_t word, Stamp write,
                        bool is_strong)
{
    const ThreadOrder *threads = order->running->threads;
    for (View view = VIEW_KNOWN; threads && view <= last_view(is_strong); view++)
        if (stamp_time(write) < knowledge_time(threads[thread].views[view], KEY_OF_WORD | word))
            return true;
    return false;
}

void order_release(Order *order, uint32_t thread, const ExecAccess *access, Released *word)
{
    BlockOrder *block = order->running;
    Knowledge **views = order_views(block, thread);
    room_take(order->room, KNOWLEDGE_STEP_BYTES);
    order->is_fine = true;
    if (word->block != block->number)
        knowledge_set(&word->to_block, NULL);
    word->block = block->number;

    Knowledge *past = NULL;
    if (access->order >= PTX_ORDER_RELEASE)
        order_add_past(&past, block, thread, order_tick(order));
    knowledge_join(&word->to_block, past);
    knowledge_join(&word->to_block, views[VIEW_FENCED_TO_BLOCK]);
    if (reaches_device(access)) {
        knowledge_join(&word->to_device, past);
        knowledge_join(&word->to_device, views[VIEW_FENCED_TO_DEVICE]);
    }
    knowledge_set(&past, NULL);
}
