// Gives each event to the parts of the checker that it concerns.
#include "sim/check/async/async.h"

#include "sim/check/async/claims.h"
#include "sim/check/async/exits.h"
#include "sim/check/async/mbarriers.h"
#include "sim/check/async/pages.h"
#include "sim/check/async/proxy.h"
#include "sim/check/async/report.h"
#include "sim/check/async/tasks.h"

Async *async_start(Watch *watch, Order *order)
{
    Async *async = g_new(Async, 1);
    *async = (Async){.watch = watch,
                     .order = order,
                     .blocks = g_ptr_array_new_with_free_func(g_free),
                     .tasks = g_array_new(false, false, sizeof(Task)),
                     .fences = proxy_create_fences(),
                     .racing_reads = g_array_new(false, false, sizeof(SimLocation))};
    log_findings(watch->checks->log, &async->first_finding);
    mbarriers_start(async);
    return async;
}

void async_finish(Async *async)
{
    // A read that ran before the copy found nothing there, but the race is the cause.
    for (guint i = 0; i < async->racing_reads->len; i++)
        log_withdraw(async->watch->checks->log, async->first_finding, SIM_UNINITIALIZED,
                     g_array_index(async->racing_reads, SimLocation, i));
    mbarriers_finish(async);
    pages_free_global(async);
    g_array_unref(async->racing_reads);
    g_array_unref(async->fences);
    g_array_unref(async->tasks);
    g_ptr_array_unref(async->blocks);
    g_free(async);
}

static void on_block_begin(void *context, ExecBlock *block)
{
    Async *async = context;
    while (async->blocks->len <= block->slot)
        g_ptr_array_add(async->blocks, g_new0(AsyncBlock, 1));
    async_block(async, block)->seen = block;
}

static void on_block_end(void *context, ExecBlock *seen)
{
    AsyncBlock *block = async_block(context, seen);
    exits_end_block(context, block);
    mbarriers_end_block(context, seen);
    pages_free_shared(block);
    g_free(block->trails);
    g_free(block->bulk_groups);
    *block = (AsyncBlock){0};
}

// NULL once the launch is too long to check.
static Async *enter(void *context, const ExecThreads *threads)
{
    Async *async = context;
    order_enter(async->order, threads->block);
    return order_is_exhausted(async->order) ? NULL : async;
}

static void on_access(void *context, const ExecAccess *access)
{
    Async *async = access->is_bulk ? NULL : enter(context, &access->by);
    if (!async)
        return;
    claims_check_access(async, access);
    if (access->space != PTX_SPACE_SHARED)
        return;
    if (access->region) {
        exits_note_use(async, &access->by, access->region, (Milestone){0});
        return;
    }
    FOR_EACH_LANE (lane, access->by.lanes)
        exits_note_use(
            async, &(ExecThreads){access->by.block, access->by.warp, 1U << lane, access->by.site},
            access->regions[lane], (Milestone){0});
}

static void on_task(void *context, const ExecTask *event)
{
    Async *async = enter(context, &event->by);
    if (!async)
        return;
    const Task *task = tasks_begin(async, event);
    claims_check_task(async, event, task);
    exits_note_task(async, event, task);
    if (event->barrier)
        mbarriers_note_task(async, event);
}

static void on_signal(void *context, const ExecSignal *signal)
{
    const ExecMbarrier *barrier = signal->barrier;
    if (signal->kind != EXEC_SIGNAL_END_PHASE) {
        if (!enter(context, &signal->by))
            return;
        if (barrier->region)
            exits_note_use(context, &signal->by, barrier->region,
                           (Milestone){key_of_phases(barrier), barrier->phase + 1});
        else
            exits_note_cluster_barrier(context, signal);
    }
    mbarriers_note_signal(context, signal);
}

static void on_proxy_fence(void *context, const ExecThreads *threads, PtxSpace space)
{
    if (enter(context, threads))
        proxy_note_fence(context, threads, space);
}

static void on_commit(void *context, const ExecThreads *threads, ExecQueue queue)
{
    tasks_commit(context, threads, queue);
}

static void on_wait(void *context, const ExecThreads *threads, ExecQueue queue,
                    uint32_t groups_left)
{
    if (enter(context, threads))
        tasks_wait(context, threads, queue, groups_left);
}

static void on_early_use(void *context, const ExecThreads *threads, ExecSite product)
{
    async_report_early_use(context, threads, product);
}

ExecObserver async_observer(Async *async)
{
    if (async->watch->launch->kernel->uses == 0)
        return (ExecObserver){.context = async};
    return (ExecObserver){.context = async,
                          .block_begin = on_block_begin,
                          .block_end = on_block_end,
                          .access = on_access,
                          .proxy_fence = on_proxy_fence,
                          .task = on_task,
                          .commit = on_commit,
                          .wait = on_wait,
                          .signal = on_signal,
                          .early_use = on_early_use};
}
