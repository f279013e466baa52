// Names the lines and the threads of a launch.
#include "sim/check/watch.h"

SimLocation watch_where(const Watch *watch, ExecSite site)
{
    const SimLocation own = exec_site_location(watch->checks->device, site);
    return own.file ? own : watch->record->where;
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
