// Gives each request to the part of the checker that suits it.
#include "sim/check/races/races.h"

#include "sim/check/races/cells.h"
#include "sim/check/races/footprints.h"
#include "sim/check/races/report.h"
#include "sim/check/races/runs.h"
#include "sim/check/races/stale.h"
#include "sim/check/races/strong.h"

Races *races_start(Watch *watch, Order *order)
{
    Races *races = g_new(Races, 1);
    *races = (Races){.watch = watch,
                     .order = order,
                     .shadows = g_ptr_array_new_with_free_func(shadow_destroy),
                     .sites = sites_create(watch->checks->device),
                     .signals = signals_create(order),
                     .found = g_ptr_array_new_with_free_func(g_free),
                     .by_sites = g_hash_table_new(NULL, NULL)};
    log_findings(watch->checks->log, &races->first_finding);
    return races;
}

static void for_each_shared_shadow(const ExecBlock *block, void (*action)(Shadow *shadow))
{
    for (size_t i = 0; i < block->shared_count; i++) {
        const Buffer *buffer = block->shared[i].checker;
        if (buffer && buffer->shadow)
            action(buffer->shadow);
    }
}

static void on_block_begin(void *context, ExecBlock *block)
{
    (void)context;
    for_each_shared_shadow(block, shadow_forget);
}

static void on_barrier(void *context, const ExecBarrier *barrier)
{
    // A block's barrier says nothing of what the other blocks do to its memory.
    if (barrier->is_whole_block && !exec_has_neighbours(((const Races *)context)->watch->launch))
        for_each_shared_shadow(barrier->block, shadow_settle);
}

static void visit_regions(Races *races, const ExecAccess *access)
{
    FOR_EACH_LANE (lane, access->by.lanes) {
        Shadow *shadow = races_shadow(races, access->regions[lane]);
        if (shadow)
            cells_visit_plain(races, shadow, access, 1U << lane);
    }
}

// Kept apart, so that the short cut need save no registers.
__attribute__((noinline)) static void visit_request(Races *races, const ExecAccess *access)
{
    order_enter(races->order, access->by.block);
    if (order_is_exhausted(races->order))
        return;
    if (access->is_noncoherent)
        stale_visit(races, access);
    if (access->order != PTX_ORDER_WEAK) {
        strong_visit(races, access);
    } else if (!access->region) {
        visit_regions(races, access);
    } else {
        Shadow *shadow = races_shadow(races, access->region);
        if (shadow)
            runs_visit(races, shadow, access);
    }
}

static void on_access(void *context, const ExecAccess *access)
{
    Races *races = context;
    if (!runs_list_tile_read(races->order, access))
        visit_request(races, access);
}

static uint64_t get_reach(void *context)
{
    return ((const Races *)context)->reach;
}

ExecObserver races_observer(Races *races)
{
    return (ExecObserver){.context = races,
                          .block_begin = on_block_begin,
                          .access = on_access,
                          .barrier = on_barrier,
                          .reach = get_reach};
}

void races_finish(Races *races, GArray *footprints)
{
    race_report_all(races);
    for (guint i = 0; i < races->shadows->len; i++) {
        const Shadow *shadow = g_ptr_array_index(races->shadows, i);
        if (shadow->region && shadow->region->space == PTX_SPACE_GLOBAL)
            footprints_add(footprints, shadow);
    }
    g_ptr_array_unref(races->shadows);
    sites_clear(&races->sites);
    signals_clear(&races->signals);
    g_ptr_array_unref(races->found);
    g_hash_table_unref(races->by_sites);
    g_free(races);
}
