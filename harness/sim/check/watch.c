// Names the lines and the threads of a launch.
#include "sim/check/watch.h"

#include <inttypes.h>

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

static Phrase phrase_line(const char *before, SimLocation where)
{
    g_autofree char *file = where.file ? g_path_get_basename(where.file) : NULL;
    return file ? phrase("%s %s:%u", before, file, where.line) : (Phrase){""};
}

void watch_add_site(const Watch *watch, SimFinding *finding, ExecSite site, Phrase action)
{
    const SimLocation where = watch_where(watch, site);
    const ExecCallers callers = exec_site_callers(watch->checks->device, site);
    if (!callers.nearest.file || (sim_same_line(callers.nearest, where) && !callers.outermost.file))
        finding_site(finding, where, "%s", action.text);
    else
        finding_site(finding, where, "%s (%s%s)", action.text,
                     phrase_line("called from", callers.nearest).text,
                     phrase_line(", from", callers.outermost).text);
}

Phrase phrase_mbarrier(const ExecMbarrier *barrier)
{
    if (barrier->region->size == sizeof(uint64_t) && barrier->region->name)
        return phrase("the mbarrier `%s`", barrier->region->name);
    return phrase("the mbarrier at byte %" PRIu64 " of %s", barrier->offset,
                  phrase_region(barrier->region).text);
}

Phrase phrase_set_up(const ExecMbarrier *barrier)
{
    return phrase("it is set up here, for %u arrival%s in each phase", barrier->expected,
                  barrier->expected == 1 ? "" : "s");
}
