// Keeps the atomic updates of blocks that run ahead of their turn.
#include "sim/exec/state/postponed.h"

enum { FIRST_CAPACITY = 1 << 10, MOST_CAPACITY = 1 << 19 };

bool exec_is_out_of_date(const ExecPostponed *postponed, const ExecRegion *region)
{
    for (size_t i = 0; i < postponed->region_count; i++)
        if (postponed->regions[i] == region)
            return true;
    return false;
}

// A refusal costs only time, for the block then waits for its turn.
static bool grow(ExecPostponed *postponed)
{
    const size_t capacity = MAX(2 * postponed->capacity, (size_t)FIRST_CAPACITY);
    ExecUpdate *const updates =
        capacity <= MOST_CAPACITY ? g_try_renew(ExecUpdate, postponed->updates, capacity) : NULL;
    if (!updates)
        return false;
    postponed->updates = updates;
    ExecUpdateGroup *const groups = g_try_renew(ExecUpdateGroup, postponed->groups, capacity);
    if (!groups)
        return false;
    postponed->groups = groups;
    postponed->capacity = capacity;
    return true;
}

ExecUpdate *exec_postpone(ExecRun *run, const ExecRegion *region)
{
    ExecPostponed *const postponed = run->postponed;
    if (postponed->update_count + LANES > postponed->capacity && !grow(postponed))
        return NULL;
    if (!exec_is_out_of_date(postponed, region)) {
        if (postponed->region_count == EXEC_POSTPONED_REGIONS)
            return NULL;
        postponed->regions[postponed->region_count++] = region;
        exec_forget_regions(run);
    }
    const uint32_t count = count_lanes(run->lanes);
    postponed->groups[postponed->group_count++] = (ExecUpdateGroup){run->instruction, count};
    postponed->update_count += count;
    return postponed->updates + postponed->update_count - count;
}

void exec_postponed_free(ExecPostponed *postponed)
{
    g_free(postponed->updates);
    g_free(postponed->groups);
}
