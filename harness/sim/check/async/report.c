// Each finding names the line that starts the work, and the one that comes too soon or too late.
#include "sim/check/async/report.h"

#include "sim/check/async/tasks.h"

#include <inttypes.h>

Phrase async_phrase_thread(const Async *async, Stamp stamp)
{
    return watch_thread(async->watch, order_block_at(async->order, stamp_time(stamp)),
                        stamp_thread(stamp));
}

SimFinding *async_add_race(const Async *async, const char *variety, ExecSite first, ExecSite second)
{
    const Watch *watch = async->watch;
    return log_add(watch->checks->log, (FindingKey){SIM_RACE, variety, watch_where(watch, first),
                                                    watch_where(watch, second), false});
}

static const char *noun_of(const Task *task)
{
    return task->queue == EXEC_QUEUE_PRODUCTS ? "wgmma" : "copy";
}

static const char *verb_of(Side side)
{
    return side.writes ? "writes" : "reads";
}

static void add_side(const Async *async, SimFinding *finding, Side side)
{
    const Phrase thread = async_phrase_thread(async, side.stamp);
    watch_add_site(
        async->watch, finding, stamp_site(side.stamp),
        side.task ? phrase("%s starts a %s that %s", thread.text, noun_of(side.task), verb_of(side))
                  : phrase("%s %s", thread.text, verb_of(side)));
}

static SimFinding *add_race(Async *async, const char *variety, Side first, Side second)
{
    SimFinding *finding =
        async_add_race(async, variety, stamp_site(first.stamp), stamp_site(second.stamp));
    if (!finding)
        return NULL;
    add_side(async, finding, first);
    add_side(async, finding, second);
    const SimLocation read =
        watch_where(async->watch, stamp_site(first.writes ? second.stamp : first.stamp));
    if (first.writes != second.writes)
        g_array_append_val(async->racing_reads, read);
    return finding;
}

static const AsyncBlock *live_block(const Async *async, uint64_t number)
{
    for (guint slot = 0; slot < async->blocks->len; slot++) {
        const AsyncBlock *block = g_ptr_array_index(async->blocks, slot);
        if (block->seen && block->seen->number == number)
            return block;
    }
    return NULL;
}

static void explain_progress(const Async *async, SimFinding *finding, Claim claim, bool task_writes)
{
    const Task *task = tasks_find(async, claim);
    const AsyncBlock *block = live_block(async, task->block);
    if (task->has_mbarrier) {
        finding_detail(finding,
                       "only a wait for the end of phase %" PRIu64 " of its mbarrier would.",
                       task->has_written.count - 1);
        return;
    }
    if (!block)
        return;
    const Progress progress = tasks_progress(async, claim, block);
    const ThreadOrder *threads = ((const BlockOrder *)block->seen->checker)->threads;
    const Knowledge *known = threads ? threads[stamp_thread(task->start)].views[VIEW_KNOWN] : NULL;
    if (progress.wait ||
        milestone_is_known(task_writes ? task->has_written : task->has_read, known))
        finding_detail(finding, "its own thread has waited for it, but no barrier has come since.");
    else if (progress.is_attached)
        finding_detail(finding, "only a wait for the mbarrier's phase that it arrives in would.");
    else if (milestone_is_known(task->has_read, known))
        finding_detail(finding, "a wait with `.read` says only that its source is free again.");
    else if (progress.commits == 0)
        finding_detail(finding, "it has not been committed, so no wait for a group covers it.");
    else
        finding_detail(finding,
                       "its own thread has not waited for it yet, and has committed %u group%s "
                       "since, so a wait may leave at most that many. Other threads need a barrier "
                       "after that wait.",
                       progress.commits - 1, progress.commits == 2 ? "" : "s");
}

static const char *variety_of(const Task *task)
{
    if (task->queue == EXEC_QUEUE_BULK)
        return task->has_mbarrier ? "bulk-load" : "bulk-store";
    return task->queue == EXEC_QUEUE_COPIES ? "async-copy" : "wgmma";
}

void async_report_unfinished(Async *async, Side later, Claim claim, bool task_writes, Spot spot)
{
    const Task *task = tasks_find(async, claim);
    const Side earlier = {stamp_along(task->start, claim % SIM_WARP_LANES), task_writes, task};
    SimFinding *finding = add_race(async, variety_of(task), later, earlier);
    if (!finding)
        return;
    finding_headline(finding, "`%s` %s %s while a %s %s it is under way",
                     async->watch->record->kernel, verb_of(later), phrase_region(spot.region).text,
                     noun_of(task), task_writes ? "into" : "that reads");
    finding_detail(finding, "nothing makes the use of byte %" PRIu64 " wait until the %s is done.",
                   spot.offset, noun_of(task));
    explain_progress(async, finding, claim, task_writes);
    if (task_writes && !later.writes)
        finding_detail(finding, "if the old bytes are the ones wanted, the copy starts too soon.");
}

void async_report_overtaking(Async *async, Side task, Side access, Spot spot)
{
    SimFinding *finding = add_race(async, task.writes ? "refill" : "unready", task, access);
    if (!finding)
        return;
    finding_headline(finding, "`%s` starts a %s that %s %s while a thread may be %s it",
                     async->watch->record->kernel, noun_of(task.task), verb_of(task),
                     phrase_region(spot.region).text, access.writes ? "writing" : "reading");
    finding_detail(finding, "the %s and the thread use byte %" PRIu64 " in no fixed order.",
                   noun_of(task.task), spot.offset);
}

void async_report_unfenced(Async *async, Side task, Stamp write, Spot spot)
{
    SimFinding *finding = add_race(async, "proxy", task, (Side){write, true, NULL});
    if (!finding)
        return;
    finding_headline(finding, "a proxy fence is missing before a %s %s %s in `%s`",
                     noun_of(task.task), verb_of(task), phrase_region(spot.region).text,
                     async->watch->record->kernel);
    finding_detail(finding,
                   "a thread has written byte %" PRIu64
                   ", and no fence.proxy.async for %s memory lies between that and the %s, so the "
                   "write may come second.",
                   spot.offset, spot.region->space == PTX_SPACE_SHARED ? "shared" : "global",
                   noun_of(task.task));
}

void async_report_early_use(Async *async, const ExecThreads *threads, ExecSite product)
{
    const Watch *watch = async->watch;
    SimFinding *finding = async_add_race(async, product ? "accumulator" : "wgmma-fence",
                                         threads->site, product ? product : threads->site);
    if (!finding)
        return;
    const Phrase thread = watch_lowest_thread(watch, threads);
    if (product) {
        finding_headline(finding, "`%s` uses an accumulator before the wait for its wgmma",
                         watch->record->kernel);
        finding_detail(
            finding, "no wgmma.wait_group has covered the product that is writing this register.");
        watch_add_site(watch, finding, threads->site, phrase("%s uses it", thread.text));
    } else {
        finding_headline(finding, "a warp's first wgmma has no wgmma.fence before it in `%s`",
                         watch->record->kernel);
        finding_detail(
            finding,
            "the product may take its registers before earlier instructions have written them.");
    }
    watch_add_site(watch, finding, product ? product : threads->site,
                   phrase("%s starts the product", thread.text));
}
