// Remembers the latest use of a block's memory by each outsider, and asks at the end whether any of
// the block's threads had heard of it.
#include "sim/check/async/exits.h"

#include "sim/check/async/report.h"

// A thread of another block. The cluster's barrier keeps the memory there even if it is relaxed.
struct Visitor {
    Stamp stamp;
    uint32_t cluster_arrivals; // its own, by then
    Milestone phase;
    const ExecRegion *region;
};

// The latest copy that one queue or mbarrier has had.
typedef struct {
    Stamp start;
    Milestone done;
    bool writes;
    const ExecRegion *region;
} Debt;

static void check_start(Async *async, const ExecThreads *by, const ExecRegion *region)
{
    const Watch *watch = async->watch;
    const ExecBlock *host = exec_block_of(region);
    if (host == by->block || async_block(async, by->block)->cluster_waits > 0 ||
        handover_heard(async->order, by, order_key(host->number, WHO_BLOCK)) > 0)
        return;
    const FindingKey key = {
        .kind = SIM_RACE, .variety = "cluster-start", .where = watch_where(watch, by->site)};
    SimFinding *finding = log_add(watch->checks->log, key);
    if (!finding)
        return;
    finding_headline(finding, "`%s` uses the shared memory of a block that may not have started",
                     watch->record->kernel);
    finding_detail(finding,
                   "this is %s of block %s, and the cluster has not met at its barrier yet.",
                   phrase_region(region).text, phrase_index(host->index).text);
    watch_add_site(watch, finding, by->site,
                   phrase("%s uses it", watch_lowest_thread(watch, by).text));
    finding_site(finding, watch->record->where, "launched here");
}

static size_t visitor_count(const Async *async, const ExecBlock *block)
{
    return (size_t)exec_cluster_size(async->watch->launch) * block->thread_count;
}

void exits_note_use(Async *async, const ExecThreads *by, const ExecRegion *region, Milestone phase)
{
    if (exec_block_of(region) == by->block)
        return;
    check_start(async, by, region);
    AsyncBlock *host = async_block(async, exec_block_of(region));
    const uint32_t *arrivals = async_block(async, by->block)->cluster_arrivals;
    if (!host->visitors)
        host->visitors = g_new0(Visitor, visitor_count(async, by->block));
    FOR_EACH_LANE (lane, by->lanes)
        host->visitors[by->block->rank * by->block->thread_count + thread_of(by, lane)] =
            (Visitor){stamp_along(order_stamp(async->order, by), lane),
                      arrivals ? arrivals[thread_of(by, lane)] : 0, phase, region};
}

static void add_debt(Async *async, const ExecThreads *by, Debt debt)
{
    if (debt.region->space != PTX_SPACE_SHARED)
        return;
    check_start(async, by, debt.region);
    AsyncBlock *host = async_block(async, exec_block_of(debt.region));
    if (!host->debts)
        host->debts = g_array_new(false, false, sizeof(Debt));
    for (guint i = 0; i < host->debts->len; i++)
        if (g_array_index(host->debts, Debt, i).done.key == debt.done.key)
            g_array_remove_index_fast(host->debts, i);
    g_array_append_val(host->debts, debt);
}

void exits_note_task(Async *async, const ExecTask *event, const Task *task)
{
    if (event->queue == EXEC_QUEUE_PRODUCTS)
        return;
    if (event->sources.count > 0)
        add_debt(async, &event->by,
                 (Debt){task->start, task->has_read, false, event->sources.of[0].region});
    if (event->destinations.count > 0)
        add_debt(async, &event->by,
                 (Debt){task->start, task->has_written, true, event->destinations.of[0].region});
}

void exits_note_cluster_barrier(Async *async, const ExecSignal *signal)
{
    AsyncBlock *block = async_block(async, signal->by.block);
    if (signal->kind == EXEC_SIGNAL_PASS) {
        block->cluster_waits = signal->barrier->phase;
        return;
    }
    if (!block->cluster_arrivals)
        block->cluster_arrivals = g_new0(uint32_t, block->seen->thread_count);
    FOR_EACH_LANE (lane, signal->by.lanes)
        block->cluster_arrivals[thread_of(&signal->by, lane)] = signal->barrier->phase + 1;
}

// `user` is what the headline calls it, and `action` what its thread does.
static void report(const Async *async, const ExecBlock *block, Stamp use, const ExecRegion *region,
                   const char *user, const char *action)
{
    const Watch *watch = async->watch;
    SimFinding *finding = async_add_race(async, "exit", stamp_site(use), block->exit_site);
    if (!finding)
        return;
    finding_headline(finding, "a block of `%s` may exit while %s its shared memory",
                     watch->record->kernel, user);
    finding_detail(finding, "no thread of block %s waits until this use of its %s is over.",
                   phrase_index(block->index).text,
                   region->name ? phrase_region(region).text : "memory");
    watch_add_site(watch, finding, stamp_site(use),
                   phrase("%s %s", async_phrase_thread(async, use).text, action));
    watch_add_site(watch, finding, block->exit_site,
                   phrase("block %s exits", phrase_index(block->index).text));
}

static void check_exit(const Async *async, const AsyncBlock *block, const Knowledge *heard)
{
    for (size_t i = 0; block->visitors && i < visitor_count(async, block->seen); i++) {
        const Visitor *visitor = &block->visitors[i];
        if (visitor->stamp && block->cluster_waits <= visitor->cluster_arrivals &&
            !milestone_is_known(visitor->phase, heard) &&
            !order_covers(heard, order_block_at(async->order, stamp_time(visitor->stamp)),
                          visitor->stamp))
            report(async, block->seen, visitor->stamp, visitor->region, "another block uses",
                   "uses it");
    }
    for (guint i = 0; block->debts && i < block->debts->len; i++) {
        const Debt *debt = &g_array_index(block->debts, Debt, i);
        // A copy that already has a race lacks its wait anyway.
        if (!milestone_is_known(debt->done, heard) &&
            !log_blames(async->watch->checks->log, SIM_RACE,
                        watch_where(async->watch, stamp_site(debt->start))))
            report(async, block->seen, debt->start, debt->region,
                   debt->writes ? "a copy writes" : "a copy reads", "starts the copy");
    }
}

void exits_end_block(Async *async, AsyncBlock *block)
{
    if (block->seen->exit_site && (block->visitors || block->debts)) {
        Knowledge *heard = NULL;
        handover_pool(block->seen->checker, &heard);
        check_exit(async, block, heard);
        knowledge_set(&heard, NULL);
    }
    g_free(block->visitors);
    g_free(block->cluster_arrivals);
    g_clear_pointer(&block->debts, g_array_unref);
}
