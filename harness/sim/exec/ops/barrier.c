// A block's barriers: __syncthreads and its kin, and the numbered ones with a thread count.
#include "sim/exec/ops/barrier.h"

#include "sim/exec/state/site.h"
#include "sim/exec/state/undefined.h"

void exec_announce_steering(const ExecRun *run, uint32_t lanes, uint32_t taken)
{
    const ExecThreads threads = exec_threads(run, lanes);
    EXEC_ANNOUNCE(run, steer, &threads, taken);
}

// The optimiser may make copies of one barrier. They keep its line, column and callers.
static bool is_same_barrier(const ExecRun *run, const ExecPath *a, const ExecPath *b)
{
    if (a->frame->context != b->frame->context)
        return false;
    if (a->at == b->at)
        return true;
    const uint32_t position = exec_site_line(run->device, exec_site_of(a->frame, a->at))->position;
    return position != 0 &&
           position == exec_site_line(run->device, exec_site_of(b->frame, b->at))->position;
}

static bool waits_at(const ExecPath *path, uint32_t id)
{
    return path->state == EXEC_PATH_AT_BARRIER && path->barrier == id;
}

// Only an aligned barrier, as __syncthreads is, must be the same instruction for every thread.
// Whether threads that have exited were free to is for an observer to say.
static void check_agreement(const ExecRun *run, uint32_t id)
{
    const ExecPath *first = NULL;
    uint32_t first_warp = 0;
    for (uint32_t index = 0; index < run->block->seen.warp_count; index++) {
        const ExecWarp *const warp = &run->block->warps[index];
        for (const ExecPath *path = warp->paths; path < warp->paths + warp->path_count; path++) {
            if (!waits_at(path, id))
                continue;
            if (!first) {
                first = path;
                first_warp = index;
            } else if (((first->at->flags | path->at->flags) & PTX_FLAG_ALIGNED) &&
                       !is_same_barrier(run, first, path)) {
                const ExecDivergence divergence = {.kind = EXEC_DIVERGENT_BARRIERS,
                                                   .first =
                                                       exec_path_threads(run, first_warp, first),
                                                   .second = exec_path_threads(run, index, path)};
                EXEC_ANNOUNCE(run, divergence, &divergence);
                return;
            }
        }
    }
    if (first && run->block->live_threads < run->block->seen.thread_count) {
        const ExecThreads present = exec_path_threads(run, first_warp, first);
        EXEC_ANNOUNCE(run, absence, &present, 0);
    }
}

static void give_tally(const ExecBarrierState *barrier, const ExecPath *path)
{
    uint64_t value = barrier->true_predicates;
    if (path->at->mode == PTX_MODE_AND)
        value = barrier->true_predicates == barrier->arrived_threads;
    if (path->at->mode == PTX_MODE_OR)
        value = barrier->true_predicates > 0;
    FOR_EACH_LANE (lane, path->lanes)
        path->frame->registers[path->at->results[0]].of[lane] = value;
    path->frame->undefined[path->at->results[0]] &= ~path->lanes;
}

static void open_barrier(ExecRun *run, uint32_t id)
{
    ExecBlockState *const block = run->block;
    ExecBarrierState *const barrier = &block->barriers[id];
    if (barrier->expected_threads == 0)
        check_agreement(run, id);
    block->barriers_in_use &= ~(1U << id);
    barrier->event.is_whole_block = true;
    for (uint32_t index = 0; index < block->seen.warp_count; index++) {
        ExecWarp *const warp = &block->warps[index];
        barrier->event.is_whole_block &=
            barrier->event.waited[index] == block->seen.live_lanes[index];
        for (uint32_t i = warp->path_count; i > 0; i--) {
            if (!waits_at(&warp->paths[i - 1], id))
                continue;
            const ExecPath path = exec_warp_take_path(warp, i - 1);
            if (path.at->mode != PTX_MODE_NONE)
                give_tally(barrier, &path);
            exec_warp_go_on(warp, path.frame, path.at, path.lanes);
        }
    }
    EXEC_ANNOUNCE(run, barrier, &barrier->event);
}

// A thread count is met by whole warps, each of which counts as 32 however many lanes it has left.
static bool is_complete(const ExecBlockState *block, const ExecBarrierState *barrier)
{
    if (barrier->expected_threads == 0)
        return barrier->arrived_threads >= block->live_threads;
    uint32_t arrived = 0;
    bool has_stragglers = false;
    for (uint32_t warp = 0; warp < block->seen.warp_count; warp++) {
        const uint32_t lanes = barrier->event.arrived[warp];
        const bool is_whole = (block->seen.live_lanes[warp] & ~lanes) == 0;
        has_stragglers |= !is_whole;
        arrived += is_whole && lanes != 0 ? LANES : 0;
    }
    return arrived >= barrier->expected_threads || !has_stragglers;
}

void exec_open_barriers(ExecRun *run)
{
    for (uint32_t left = run->block->barriers_in_use; left != 0; left &= left - 1) {
        const uint32_t id = (uint32_t)__builtin_ctz(left);
        if (is_complete(run->block, &run->block->barriers[id]))
            open_barrier(run, id);
    }
}

void exec_barrier_arrive(ExecRun *run)
{
    const PtxInstruction *const instruction = run->instruction;
    const ExecThreads threads = exec_threads(run, run->lanes);
    const uint32_t lane = lowest_lane(run->lanes);
    const uint32_t id = exec_source(run, 0)[lane] % EXEC_BARRIERS;
    ExecBarrierState *const barrier = &run->block->barriers[id];
    if (!(run->block->barriers_in_use >> id & 1))
        *barrier =
            (ExecBarrierState){.event = {.block = threads.block, .site = threads.site, .id = id},
                               .expected_threads = (uint32_t)exec_source(run, 1)[lane]};
    run->block->barriers_in_use |= 1U << id;
    barrier->event.arrived[threads.warp] |= run->lanes;
    barrier->arrived_threads += count_lanes(run->lanes);
    if (instruction->mode != PTX_MODE_NONE) {
        exec_use_operand(run, instruction->sources[2], 1, EXEC_USE_BRANCH);
        const uint32_t holds = exec_true_lanes(exec_source(run, 2));
        barrier->true_predicates +=
            count_lanes(run->lanes & (instruction->flags & PTX_FLAG_NEGATED ? ~holds : holds));
    }
    if (barrier->expected_threads != 0)
        EXEC_ANNOUNCE(run, barrier_arrive, &threads, id);

    if (instruction->flags & PTX_FLAG_ARRIVE) {
        exec_warp_go_on(run->warp, run->frame, instruction, run->lanes);
    } else {
        ExecPath path = exec_running_path(run, EXEC_PATH_AT_BARRIER);
        path.barrier = id;
        exec_warp_add_path(run->warp, path);
        barrier->event.waited[threads.warp] |= run->lanes;
    }
    exec_open_barriers(run);
}
