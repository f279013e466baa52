// Counts the ways that each thread takes at steering branches, and judges those who miss a meeting.
#include "sim/check/skips.h"

#include "sim/check/detours.h"

// How often each lane of a warp has gone each way at one branch: on, and to its target.
typedef struct {
    ExecSite site;
    uint32_t times[2][LANES];
} Fork;

typedef struct {
    GArray *forks;   // of Fork, or NULL
    uint32_t judged; // lanes that have exited, and have been missed once
} Trail;

typedef struct {
    Trail warps[EXEC_MAX_WARPS];
} BlockTrails;

struct Skips {
    Watch *watch;
    GPtrArray *blocks;   // of BlockTrails, by slot
    GHashTable *weighed; // the ways and meetings that is_detour has been asked about
};

static void free_trails(void *data)
{
    BlockTrails *block = data;
    for (size_t i = 0; i < EXEC_MAX_WARPS; i++)
        g_clear_pointer(&block->warps[i].forks, g_array_unref);
    g_free(block);
}

Skips *skips_create(Watch *watch)
{
    Skips *skips = g_new(Skips, 1);
    *skips =
        (Skips){watch, g_ptr_array_new_with_free_func(free_trails), g_hash_table_new(NULL, NULL)};
    return skips;
}

void skips_destroy(Skips *skips)
{
    g_ptr_array_unref(skips->blocks);
    g_hash_table_unref(skips->weighed);
    g_free(skips);
}

static Trail *trail_of(const Skips *skips, const ExecBlock *block, uint32_t warp)
{
    return &((BlockTrails *)g_ptr_array_index(skips->blocks, block->slot))->warps[warp];
}

static void on_block_begin(void *context, ExecBlock *block)
{
    Skips *skips = context;
    while (skips->blocks->len <= block->slot)
        g_ptr_array_add(skips->blocks, g_new0(BlockTrails, 1));
    for (uint32_t warp = 0; warp < block->warp_count; warp++) {
        Trail *trail = trail_of(skips, block, warp);
        if (!trail->forks)
            trail->forks = g_array_new(FALSE, FALSE, sizeof(Fork));
        g_array_set_size(trail->forks, 0);
        trail->judged = ~block->live_lanes[warp];
    }
}

static Fork *find_fork(const Trail *trail, ExecSite site)
{
    for (guint i = trail->forks->len; i > 0; i--)
        if (g_array_index(trail->forks, Fork, i - 1).site == site)
            return &g_array_index(trail->forks, Fork, i - 1);
    return NULL;
}

static void count_way(uint32_t times[LANES], uint32_t lanes)
{
    if (lanes == UINT32_MAX) {
        for (uint32_t lane = 0; lane < LANES; lane++)
            times[lane]++;
        return;
    }
    FOR_EACH_LANE (lane, lanes)
        times[lane]++;
}

static void on_steer(void *context, const ExecThreads *threads, uint32_t taken)
{
    const Trail *trail = trail_of(context, threads->block, threads->warp);
    Fork *fork = find_fork(trail, threads->site);
    if (!fork) {
        g_array_append_vals(trail->forks, &(Fork){.site = threads->site}, 1);
        fork = find_fork(trail, threads->site);
    }
    count_way(fork->times[false], threads->lanes & ~taken);
    count_way(fork->times[true], taken);
}

static void report(Watch *watch, const ExecThreads *present, const ExecThreads *absent,
                   uint32_t mask)
{
    const FindingKey key = {.kind = SIM_BARRIER_DIVERGENCE,
                            .variety = mask ? "mask" : NULL,
                            .where = watch_where(watch, present->site)};
    SimFinding *finding = log_add(watch->checks->log, key);
    if (!finding)
        return;
    const char *kernel = watch->record->kernel;
    const Phrase block = phrase_index(present->block->index);
    if (mask) {
        finding_headline(finding, "lanes in the mask skip a warp operation in `%s`", kernel);
        finding_detail(finding,
                       "the mask is 0x%08x, but in warp %u of block %s only lanes 0x%08x take "
                       "part. Others go round the call and carry on.",
                       mask, present->warp, block.text, present->lanes);
    } else {
        finding_headline(finding, "some threads skip a barrier in `%s`", kernel);
        finding_detail(finding,
                       "some threads of block %s wait at a __syncthreads, while others go round "
                       "it and carry on.",
                       block.text);
    }
    finding_site(finding, key.where, "%s waits here", watch_lowest_thread(watch, present).text);
    finding_site(finding, watch_where(watch, absent->site), "%s turns away here",
                 watch_lowest_thread(watch, absent).text);
}

// The lanes that went one way more often than a thread that came to the meeting the other way.
static uint32_t lanes_that_parted(const Fork *fork, uint32_t lanes, bool way, const Fork *present,
                                  uint32_t present_lane)
{
    uint32_t parted = 0;
    FOR_EACH_LANE (lane, present->times[!way][present_lane] > 0 ? lanes : 0)
        parted |= (uint32_t)(fork->times[way][lane] > present->times[way][present_lane]) << lane;
    return parted;
}

static bool is_new_question(Skips *skips, ExecSite branch, bool way, ExecSite meeting)
{
    const uint64_t key = ((uint64_t)meeting * EXEC_MAX_SITES + branch) * 2 + way;
    return g_hash_table_add(skips->weighed, GSIZE_TO_POINTER(key));
}

static void judge_warp(Skips *skips, const ExecThreads *present, uint32_t warp, uint32_t mask)
{
    ExecBlock *block = present->block;
    Trail *trail = trail_of(skips, block, warp);
    const uint32_t missed = (mask ? mask : UINT32_MAX) & ~block->live_lanes[warp] & ~trail->judged;
    trail->judged |= missed;
    for (guint i = 0; missed != 0 && i < trail->forks->len; i++) {
        const Fork *fork = &g_array_index(trail->forks, Fork, i);
        const Fork *other = find_fork(trail_of(skips, block, present->warp), fork->site);
        for (uint32_t way = 0; other && way < 2; way++) {
            const ExecThreads absent = {
                block, warp,
                lanes_that_parted(fork, missed, way, other, lowest_lane(present->lanes)),
                fork->site};
            if (absent.lanes != 0 && is_new_question(skips, fork->site, way, present->site) &&
                is_detour(skips->watch->checks, fork->site, way, present->site))
                report(skips->watch, present, &absent, mask);
        }
    }
}

static void on_absence(void *context, const ExecThreads *present, uint32_t mask)
{
    for (uint32_t warp = 0; warp < present->block->warp_count; warp++)
        if (mask == 0 || warp == present->warp)
            judge_warp(context, present, warp, mask);
}

ExecObserver skips_observer(Skips *skips)
{
    return (ExecObserver){
        .context = skips, .block_begin = on_block_begin, .steer = on_steer, .absence = on_absence};
}
