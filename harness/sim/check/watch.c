// Hands each of the interpreter's events to the checkers that want it.
#include "sim/check/watch.h"

// As on a card, whose printf buffer is finite; what does not fit is lost.
enum { MAX_PRINTED_BYTES = 8 << 20 };

SimLine *watch_line(Watch *watch, ExecSite site)
{
    if (site >= watch->site_lines->len)
        g_array_set_size(watch->site_lines, site + 1);
    uint32_t *number = &g_array_index(watch->site_lines, uint32_t, site);
    if (!*number) {
        const SimLocation own =
            site ? exec_site_location(watch->checks->device, site) : (SimLocation){0};
        *number = 1 + tally_index(watch->checks->tally, own.file ? own : watch->record->where);
    }
    return tally_at(watch->checks->tally, *number - 1);
}

Phrase watch_thread(const Watch *watch, uint64_t block, uint32_t thread)
{
    const uint32_t *grid = watch->launch->grid;
    const uint32_t block_index[3] = {(uint32_t)(block % grid[0]),
                                     (uint32_t)(block / grid[0] % grid[1]),
                                     (uint32_t)(block / grid[0] / grid[1])};
    uint32_t thread_index[3];
    exec_thread_index(watch->launch->block, thread, thread_index);
    return phrase("thread %s of block %s", phrase_index(thread_index).text,
                  phrase_index(block_index).text);
}

Phrase watch_lowest_thread(const Watch *watch, const ExecThreads *threads)
{
    const uint32_t lane = threads->lanes ? lowest_lane(threads->lanes) : 0;
    return watch_thread(watch, threads->block->number, threads->warp * SIM_WARP_LANES + lane);
}

static void on_block_begin(void *context, ExecBlock *block)
{
    Watch *watch = context;
    order_block_begin(&watch->order, block);
    races_block_begin(watch, block);
}

static void on_block_end(void *context, ExecBlock *block)
{
    order_block_end(&((Watch *)context)->order, block);
}

static void on_access(void *context, const ExecAccess *access)
{
    if (!access->by.lanes)
        return;
    traffic_access(context, access);
    races_access(context, access);
    if (access->space == PTX_SPACE_GLOBAL)
        flow_access(context, access);
}

static bool on_fault(void *context, const ExecFault *fault)
{
    return bounds_fault(context, fault);
}

static void on_barrier_arrive(void *context, const ExecThreads *threads, uint32_t id)
{
    order_barrier_arrive(&((Watch *)context)->order, threads, id);
}

static void on_barrier(void *context, const ExecBarrier *barrier)
{
    order_barrier(&((Watch *)context)->order, barrier);
}

static void on_warp_sync(void *context, const ExecThreads *threads, ExecWarpSyncKind kind)
{
    if (kind == EXEC_WARP_BARRIER)
        order_warp_barrier(&((Watch *)context)->order, threads);
    else
        order_warp_exchange(&((Watch *)context)->order, threads);
}

static void on_fence(void *context, const ExecThreads *threads, PtxOrder order, PtxScope scope)
{
    order_fence(&((Watch *)context)->order, threads, order, scope);
}

static void on_divergence(void *context, const ExecDivergence *divergence)
{
    barriers_divergence(context, divergence);
}

static void on_undefined_use(void *context, const ExecUndefinedUse *use)
{
    undefined_use(context, use);
}

static void on_print(void *context, const char *text, size_t length)
{
    GString *printed = ((Watch *)context)->checks->printed;
    if (printed->len + length <= MAX_PRINTED_BYTES)
        g_string_append_len(printed, text, (gssize)length);
}

static void on_executed(void *context, ExecSite site, const ExecSiteCounts *counts)
{
    traffic_executed(context, site, counts);
}

static void on_progress(void *context, uint64_t blocks_done)
{
    const Watch *watch = context;
    const SimCardOptions *options = watch->checks->options;
    const uint32_t *grid = watch->launch->grid;
    if (options->progress)
        options->progress(watch->record->kernel, blocks_done, (uint64_t)grid[0] * grid[1] * grid[2],
                          options->progress_context);
}

static uint64_t get_reach(void *context)
{
    return ((const Watch *)context)->reach;
}

int checks_run(Checks *checks, const ExecLaunch *launch, SimLaunch *record, GArray *footprints,
               ExecOutcome *outcome)
{
    Watch watch = {.checks = checks,
                   .launch = launch,
                   .record = record,
                   .site_lines = g_array_new(false, true, sizeof(uint32_t))};
    log_findings(checks->log, &watch.first_finding);
    order_init(&watch.order, checks->room);
    races_start(&watch);

    const ExecObserver observer = {
        .context = &watch,
        .block_begin = on_block_begin,
        .block_end = on_block_end,
        .access = on_access,
        .fault = on_fault,
        .barrier_arrive = on_barrier_arrive,
        .barrier = on_barrier,
        .warp_sync = on_warp_sync,
        .fence = on_fence,
        .divergence = on_divergence,
        .undefined_use = on_undefined_use,
        .print = on_print,
        .executed = on_executed,
        .progress = on_progress,
        .reach = get_reach,
    };
    *outcome = exec_device_launch(checks->device, launch, &observer);

    races_finish(&watch, footprints);
    outcome_report(&watch, outcome);
    order_clear(&watch.order);
    g_array_unref(watch.site_lines);
    return watch.error;
}
