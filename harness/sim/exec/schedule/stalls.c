// Lands copies, ends waits that may time out, and describes a deadlock.
#include "sim/exec/schedule/stalls.h"

#include "sim/exec/async/mbarrier.h"
#include "sim/exec/state/waits.h"

// About a millisecond on the clock, in warp instructions.
enum { TIME_OF_A_WAIT = 4096 };

bool exec_relieve(ExecRun *run)
{
    bool has_moved = false;
    for (uint32_t rank = 0; rank < run->cluster->size; rank++)
        has_moved |= exec_wake(run, run->cluster->blocks[rank]);
    if (has_moved)
        return true;
    for (uint32_t rank = 0; rank < run->cluster->size; rank++)
        has_moved |= exec_land_copies(run, run->cluster->blocks[rank]);
    return has_moved;
}

bool exec_time_out(ExecRun *run)
{
    bool has_any = false;
    for (uint32_t rank = 0; rank < run->cluster->size; rank++)
        has_any |= exec_wake_by(run, run->cluster->blocks[rank], exec_mbarrier_time_out);
    run->slept += has_any ? TIME_OF_A_WAIT : 0;
    return has_any;
}

typedef struct {
    ExecThreads threads;
    ExecAwaited awaited;
    uint32_t barrier;
} Waiter;

// The running lanes wait there.
static ExecAwaited awaited_by(ExecRun *run, const ExecPath *path)
{
    switch (path->at->op) {
    case PTX_OP_BARRIER:
        return (ExecAwaited){EXEC_AWAITS_BARRIER, NULL};
    case PTX_OP_MBARRIER_WAIT: {
        const uint64_t address =
            exec_source(run, 0)[lowest_lane(path->lanes)] + exec_displacement(run);
        const ExecTarget target = exec_aim(run, EXEC_ATOMIC, path->at->space, address);
        return (ExecAwaited){EXEC_AWAITS_MBARRIER, exec_mbarrier_at(&target)};
    }
    case PTX_OP_CLUSTER_WAIT:
        return (ExecAwaited){EXEC_AWAITS_CLUSTER, &run->cluster->barrier};
    case PTX_OP_SETMAXNREG:
        return (ExecAwaited){EXEC_AWAITS_REGISTERS, NULL};
    case PTX_OP_WGMMA:
        return (ExecAwaited){EXEC_AWAITS_WARPGROUP, NULL};
    default:
        return (ExecAwaited){EXEC_AWAITS_WARP, NULL};
    }
}

// A wait that no other thread could end is a cause. The others may be only its effects.
static int rank_as_cause(const Waiter *waiter)
{
    const ExecMbarrier *const mbarrier = waiter->awaited.mbarrier;
    if (waiter->awaited.kind == EXEC_AWAITS_MBARRIER)
        return !mbarrier || mbarrier->pending == 0      ? 5
               : mbarrier->pending < mbarrier->expected ? 3
                                                        : 2;
    if (waiter->awaited.kind == EXEC_AWAITS_REGISTERS)
        return 4;
    return waiter->awaited.kind != EXEC_AWAITS_WARP;
}

static bool waits_for_the_same(const Waiter *a, const Waiter *b)
{
    if (a->awaited.kind == EXEC_AWAITS_BARRIER)
        return b->awaited.kind == EXEC_AWAITS_BARRIER && a->barrier == b->barrier;
    return a->threads.site == b->threads.site;
}

// The likeliest cause among those that wait for something else than `other` does, if that is given.
static Waiter choose_waiter(ExecRun *run, const Waiter *other)
{
    Waiter best = {0};
    for (uint32_t rank = 0; rank < run->cluster->size; rank++) {
        run->block = run->cluster->blocks[rank];
        for (uint32_t index = 0; index < run->block->seen.warp_count; index++) {
            const ExecWarp *const warp = run->warp = &run->block->warps[index];
            for (const ExecPath *path = warp->paths; path < warp->paths + warp->path_count;
                 path++) {
                exec_turn_to_path(run, path);
                const Waiter waiter = {exec_threads(run, path->lanes), awaited_by(run, path),
                                       path->barrier};
                if ((!other || !waits_for_the_same(&waiter, other)) &&
                    (best.threads.lanes == 0 || rank_as_cause(&waiter) > rank_as_cause(&best)))
                    best = waiter;
            }
        }
    }
    return best;
}

void exec_report_deadlock(ExecRun *run)
{
    const Waiter first = choose_waiter(run, NULL);
    const Waiter second = choose_waiter(run, &first);
    exec_stop_diverged(run, &(ExecDivergence){.kind = EXEC_DIVERGENT_DEADLOCK,
                                              .first = first.threads,
                                              .second = second.threads,
                                              .awaited = {first.awaited, second.awaited}});
}
