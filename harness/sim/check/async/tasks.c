// A wait for a bulk group or a wgmma becomes a count in the thread's Knowledge. Every thread has
// groups of cp.async, and so many counts would make each barrier slow. Those waits are logged, and
// ordered like accesses.
#include "sim/check/async/tasks.h"

enum { KEPT_TASKS = 1 << 16, KEPT_COMMITS = 64, KEPT_COVERS = 16 };

// A wait, or else a phase of an mbarrier, that covers a thread's cp.async up to a task's number.
typedef struct {
    uint64_t last_task;
    Stamp wait;
    Milestone phase;
} Cover;

struct Trail {
    uint32_t commit_count;
    uint32_t cover_count;
    uint64_t waited_for; // the last task that a wait has covered
    // Rings.
    uint64_t commits[KEPT_COMMITS]; // the last task of each
    Cover covers[KEPT_COVERS];
};

static Trail *trails_of(const Async *async, const ExecThreads *threads)
{
    AsyncBlock *block = async_block(async, threads->block);
    const uint32_t count = threads->block->thread_count;
    if (!block->trails) {
        room_take(async->order->room, count * sizeof(Trail));
        block->trails = g_new(Trail, count);
        for (uint32_t i = 0; i < count; i++)
            memset(&block->trails[i], 0, offsetof(Trail, commits));
    }
    return &block->trails[thread_of(threads, 0)];
}

static uint64_t new_key(Async *async)
{
    return KEY_OF_COUNT | (++async->key_count << 2 | 1);
}

static Groups *groups_of(Async *async, const ExecThreads *threads, uint32_t lane, ExecQueue queue)
{
    AsyncBlock *block = async_block(async, threads->block);
    if (queue == EXEC_QUEUE_PRODUCTS) {
        // A wait by any of the four warps covers the work of all.
        Groups *first =
            &block->product_groups[threads->warp - threads->warp % EXEC_WARPGROUP_WARPS];
        first->key = first->key ? first->key : new_key(async);
        block->product_groups[threads->warp].key = first->key;
        return &block->product_groups[threads->warp];
    }
    if (!block->bulk_groups)
        block->bulk_groups = g_new0(Groups, threads->block->thread_count);
    Groups *own = &block->bulk_groups[thread_of(threads, lane)];
    own->key = own->key ? own->key : new_key(async);
    return own;
}

Task *tasks_add(Async *async, const ExecThreads *by, ExecQueue queue)
{
    const uint64_t number = ++async->task_count;
    if (number < KEPT_TASKS)
        g_array_set_size(async->tasks, (guint)number + 1);
    Task *task = &g_array_index(async->tasks, Task, number % KEPT_TASKS);
    *task = (Task){.number = number,
                   .queue = queue,
                   .start = queue == EXEC_QUEUE_COPIES ? order_stamp(async->order, by)
                                                       : async_stamp(async, by),
                   .block = by->block->number};
    return task;
}

const Task *tasks_begin(Async *async, const ExecTask *event)
{
    Task *task = tasks_add(async, &event->by, event->queue);
    task->has_mbarrier = event->barrier != NULL;
    task->updates = event->destinations.count > 0 && event->destinations.of[0].kind == EXEC_ATOMIC;
    if (event->barrier) {
        task->has_read = task->has_written =
            (Milestone){key_of_phases(event->barrier), event->barrier->phase + 1};
    } else {
        const Groups *groups =
            groups_of(async, &event->by, lowest_lane(event->by.lanes), event->queue);
        task->has_read = (Milestone){groups->key, groups->commits + 1};
        task->has_written = (Milestone){groups->key + 2, groups->commits + 1};
    }
    return task;
}

Task *tasks_find(const Async *async, Claim claim)
{
    const uint64_t number = claim / SIM_WARP_LANES;
    return number != 0 && async->task_count - number < KEPT_TASKS
               ? &g_array_index(async->tasks, Task, number % KEPT_TASKS)
               : NULL;
}

void tasks_commit(Async *async, const ExecThreads *threads, ExecQueue queue)
{
    if (queue == EXEC_QUEUE_COPIES) {
        Trail *trails = trails_of(async, threads);
        FOR_EACH_LANE (lane, threads->lanes)
            trails[lane].commits[trails[lane].commit_count++ % KEPT_COMMITS] = async->task_count;
        return;
    }
    FOR_EACH_LANE (lane, queue == EXEC_QUEUE_PRODUCTS ? 1 : threads->lanes)
        groups_of(async, threads, lane, queue)->commits++;
}

static void wait_for_copies(Async *async, const ExecThreads *threads, uint32_t groups_left)
{
    Trail *trails = trails_of(async, threads);
    FOR_EACH_LANE (lane, threads->lanes) {
        Trail *trail = &trails[lane];
        const uint32_t left = MIN(groups_left, KEPT_COMMITS - 1U);
        const uint64_t last = trail->commit_count > left
                                  ? trail->commits[(trail->commit_count - 1 - left) % KEPT_COMMITS]
                                  : 0;
        if (last <= trail->waited_for)
            continue;
        trail->waited_for = last;
        trail->covers[trail->cover_count++ % KEPT_COVERS] = (Cover){
            .last_task = last, .wait = stamp_along(order_stamp(async->order, threads), lane)};
    }
}

static void wait_for_groups(Async *async, const ExecThreads *threads, ExecQueue queue,
                            uint32_t groups_left)
{
    const Groups *groups = groups_of(async, threads, lowest_lane(threads->lanes), queue);
    const uint32_t ended = groups->commits - MIN(groups_left, groups->commits);
    Knowledge *news = NULL;
    knowledge_add(&news, groups->key, ended);
    knowledge_add(&news, groups->key + 2, queue == EXEC_QUEUE_BULK ? ended : 0);
    handover_learn(async->order, threads, PTX_ORDER_ACQUIRE, news);
    knowledge_set(&news, NULL);
}

void tasks_wait(Async *async, const ExecThreads *threads, ExecQueue queue, uint32_t groups_left)
{
    if (queue == EXEC_QUEUE_COPIES) {
        wait_for_copies(async, threads, groups_left);
    } else if (queue == EXEC_QUEUE_PRODUCTS) {
        wait_for_groups(async, threads, queue, groups_left);
    } else {
        FOR_EACH_LANE (lane, threads->lanes) {
            const ExecThreads one = {threads->block, threads->warp, 1U << lane, threads->site};
            wait_for_groups(async, &one, queue, groups_left);
        }
    }
}

void tasks_attach_copies(Async *async, const ExecThreads *threads, Milestone phase)
{
    Trail *trails = trails_of(async, threads);
    FOR_EACH_LANE (lane, threads->lanes)
        trails[lane].covers[trails[lane].cover_count++ % KEPT_COVERS] =
            (Cover){.last_task = async->task_count, .phase = phase};
}

void tasks_postpone(Async *async, Milestone phase)
{
    for (uint64_t number = async->task_count; tasks_find(async, number * SIM_WARP_LANES);
         number--) {
        Task *task = tasks_find(async, number * SIM_WARP_LANES);
        if (task->has_written.key != phase.key)
            continue;
        if (task->has_written.count < phase.count)
            return;
        task->has_read.count = task->has_written.count = phase.count + 1;
    }
}

static const Trail *trail_of(const Task *copy, Claim claim, const AsyncBlock *block)
{
    return block->trails ? &block->trails[stamp_thread(copy->start) + claim % SIM_WARP_LANES]
                         : NULL;
}

static bool copy_is_done(const Async *async, const Task *copy, const Trail *trail, uint32_t thread)
{
    const Order *order = async->order;
    for (uint32_t back = 1; trail && back <= MIN(trail->cover_count, KEPT_COVERS); back++) {
        const Cover *cover = &trail->covers[(trail->cover_count - back) % KEPT_COVERS];
        if (cover->last_task < copy->number)
            continue;
        // An earlier one, which is no longer kept, may have been heard of.
        if (back == KEPT_COVERS ||
            (cover->wait ? order_precedes(order, cover->wait, thread, false)
                         : milestone_is_known(cover->phase, handover_known(order, thread))))
            return true;
    }
    return false;
}

bool tasks_is_done(const Async *async, Claim claim, bool writes, const ExecRegion *region,
                   uint32_t thread)
{
    const Task *task = tasks_find(async, claim);
    if (!task)
        return true;
    if (task->queue == EXEC_QUEUE_COPIES)
        return copy_is_done(
            async, task, trail_of(task, claim, async_block(async, exec_block_of(region))), thread);
    return milestone_is_known(writes ? task->has_written : task->has_read,
                              handover_known(async->order, thread));
}

Progress tasks_progress(const Async *async, Claim claim, const AsyncBlock *block)
{
    const Task *task = tasks_find(async, claim);
    const uint32_t thread = stamp_thread(task->start);
    Progress progress = {.is_attached = task->has_mbarrier};
    if (task->queue != EXEC_QUEUE_COPIES) {
        if (!task->has_mbarrier)
            progress.commits =
                (task->queue == EXEC_QUEUE_BULK ? block->bulk_groups[thread]
                                                : block->product_groups[thread / SIM_WARP_LANES])
                    .commits +
                1 - (uint32_t)task->has_read.count;
        return progress;
    }
    const Trail *trail = trail_of(task, claim, block);
    while (trail && progress.commits < MIN(trail->commit_count, KEPT_COMMITS) &&
           trail->commits[(trail->commit_count - 1 - progress.commits) % KEPT_COMMITS] >=
               task->number)
        progress.commits++;
    for (uint32_t back = 1; trail && back <= MIN(trail->cover_count, KEPT_COVERS); back++) {
        const Cover *cover = &trail->covers[(trail->cover_count - back) % KEPT_COVERS];
        if (cover->last_task >= task->number) {
            progress.wait = back == KEPT_COVERS ? task->start + claim % SIM_WARP_LANES
                            : cover->wait       ? cover->wait
                                                : progress.wait;
            progress.is_attached |= !cover->wait;
        }
    }
    return progress;
}
