// Runs a warp. Its lanes are held as paths; the one of lowest rank runs until it meets another.
#include "sim/exec/schedule/warp.h"

#include "sim/exec/ops/access.h"
#include "sim/exec/ops/arithmetic.h"
#include "sim/exec/ops/barrier.h"
#include "sim/exec/ops/call.h"
#include "sim/exec/ops/collective.h"
#include "sim/exec/ops/special.h"
#include "sim/exec/state/budget.h"
#include "sim/exec/state/undefined.h"
#include "sim/ptx/order.h"

enum {
    // A loop gives way once it has seen the same thing again this often, or polled this long.
    SPINNING_POLLS = 2,
    SPINNING_TURNS = 1024,
};

// Lanes inside a call stand at that call's rank in the caller, ahead of any that have returned.
static bool goes_before(const ExecPath *a, const ExecPath *b)
{
    const ExecFrame *frames[] = {a->frame, b->frame};
    uint32_t ranks[] = {a->rank, b->rank};
    while (frames[0] != frames[1]) {
        const size_t deeper = frames[1]->depth > frames[0]->depth;
        ranks[deeper] = frames[deeper]->call->rank;
        frames[deeper] = frames[deeper]->caller;
    }
    return ranks[0] != ranks[1] ? ranks[0] < ranks[1] : a->lanes < b->lanes;
}

// The rank in a frame at which running lanes catch up with others that are ready.
static uint32_t meeting_rank(const ExecWarp *warp, const ExecFrame *frame)
{
    uint32_t lowest = UINT32_MAX;
    for (uint32_t i = 0; i < warp->path_count; i++) {
        const ExecPath *const path = &warp->paths[i];
        uint32_t rank = path->rank;
        const ExecFrame *inner = path->frame;
        for (; inner->depth > frame->depth; inner = inner->caller)
            rank = inner->call->rank;
        if (inner == frame && path->state == EXEC_PATH_READY)
            lowest = MIN(lowest, rank);
    }
    return lowest;
}

// Notes that lanes go round a loop, and says in what state they do.
static ExecPathState close_loop(ExecRun *run, uint32_t rank)
{
    ExecWarp *const warp = run->warp;
    if (exec_is_watching(run))
        exec_watch_loop(run, rank);
    if (warp->turns_since_poll == 0)
        return EXEC_PATH_READY;
    warp->turns_since_poll++;
    if (warp->repeated_polls < SPINNING_POLLS && warp->turns_since_poll < SPINNING_TURNS)
        return EXEC_PATH_READY;
    warp->repeated_polls = warp->turns_since_poll = 0;
    return EXEC_PATH_YIELDED;
}

static void move_path(ExecRun *run, ExecPath *path, const PtxInstruction *to, uint32_t rank)
{
    path->at = to;
    path->rank = rank;
    if (ptx_rank_closes_loop(rank))
        path->state = close_loop(run, rank);
}

static uint32_t guarded_lanes(ExecRun *run, uint32_t lanes)
{
    const PtxInstruction *const instruction = run->instruction;
    if (run->frame->undefined[instruction->guard] & lanes)
        exec_use_operand(run, instruction->guard, 1, EXEC_USE_BRANCH);
    const uint32_t holds = exec_true_lanes(run->frame->registers[instruction->guard].of);
    return lanes & (instruction->guard_is_negated ? ~holds : holds);
}

static void fence(const ExecRun *run)
{
    const ExecThreads threads = exec_threads(run, run->lanes);
    EXEC_ANNOUNCE(run, fence, &threads, run->instruction->order, run->instruction->scope);
}

// Returns whether the lanes go on to the next instruction. If not, they have been put elsewhere.
static bool execute(ExecRun *run)
{
    const PtxInstruction *const instruction = run->instruction;
    switch (instruction->op) {
    case PTX_OP_SPECIAL:
    case PTX_OP_FRAME_ADDRESS:
    case PTX_OP_ACTIVEMASK:
        exec_special(run);
        return true;
    case PTX_OP_LD:
        exec_load(run);
        return true;
    case PTX_OP_ST:
        exec_store(run);
        return true;
    case PTX_OP_ATOM:
        exec_atomic(run);
        return true;
    case PTX_OP_CP_ASYNC:
        exec_copy(run);
        return true;
    case PTX_OP_FENCE:
        fence(run);
        return true;
    case PTX_OP_SLEEP:
        exec_note_poll(run, NULL, 0);
        return true;
    case PTX_OP_NOTHING:
        return true;
    case PTX_OP_SHFL:
    case PTX_OP_VOTE:
    case PTX_OP_MATCH:
    case PTX_OP_REDUX:
    case PTX_OP_WARP_BARRIER:
        return exec_collective(run);
    case PTX_OP_BARRIER:
        exec_barrier_arrive(run);
        return false;
    case PTX_OP_CALL:
        return exec_call(run);
    case PTX_OP_RET:
    case PTX_OP_EXIT:
        exec_return(run);
        return false;
    case PTX_OP_TRAP:
        exec_stop(run, exec_threads(run, run->lanes), EXEC_TRAPPED, "a thread ran into a trap");
        return true;
    case PTX_OP_UNSUPPORTED:
        exec_stop(run, exec_threads(run, run->lanes), EXEC_UNSUPPORTED, "%s",
                  (const char *)g_ptr_array_index(run->frame->context->code->body->complaints,
                                                  instruction->target));
        return true;
    default:
        exec_arithmetic(run);
        return true;
    }
}

// Steps a path that has been taken from the warp, and puts back what is left of it.
static void run_path(ExecRun *run, ExecPath path)
{
    const PtxInstruction *const code = path.frame->context->code->instructions;
    ExecTally *const tallies = path.frame->context->tallies;
    const uint32_t threads = count_lanes(path.lanes);
    uint32_t meeting = meeting_rank(run->warp, path.frame);
    run->frame = path.frame;
    do {
        const PtxInstruction *const instruction = run->instruction = path.at;
        run->lanes = path.lanes;
        if (run->outcome.warp_instructions >= run->checkpoint && !exec_pass_checkpoint(run))
            break;
        ExecTally *const tally = &tallies[instruction - code];
        run->outcome.warp_instructions++;
        tally->warp_instructions++;
        tally->thread_instructions += threads;

        const uint32_t lanes = instruction->guard < 0 ? path.lanes : guarded_lanes(run, path.lanes);
        if (instruction->flags & PTX_FLAG_STEERS)
            exec_announce_steering(run, path.lanes, lanes);
        run->lanes = lanes;
        if (instruction->op == PTX_OP_BRA && lanes == path.lanes) {
            move_path(run, &path, &code[instruction->target], instruction->target_rank);
            continue;
        }
        if (instruction->op == PTX_OP_BRA && lanes != 0) {
            ExecPath taken = exec_running_path(run, EXEC_PATH_READY);
            move_path(run, &taken, &code[instruction->target], instruction->target_rank);
            exec_warp_add_path(run->warp, taken);
            tally->divergent_branches++;
            path.lanes &= ~lanes;
            meeting = 0;
        } else if (lanes != 0 && !execute(run)) {
            path.lanes &= ~lanes;
            if (path.lanes == 0)
                return;
            meeting = 0;
        }
        move_path(run, &path, instruction + 1, instruction->next_rank);
    } while (path.rank < meeting && path.state == EXEC_PATH_READY && !exec_has_stopped(run));
    exec_warp_add_path(run->warp, path);
}

static bool take_next_path(ExecWarp *warp, ExecPath *path)
{
    uint32_t best = LANES;
    for (uint32_t i = 0; i < warp->path_count; i++)
        if (warp->paths[i].state == EXEC_PATH_READY &&
            (best == LANES || goes_before(&warp->paths[i], &warp->paths[best])))
            best = i;
    if (best < LANES)
        *path = exec_warp_take_path(warp, best);
    return best < LANES;
}

static bool wake_yielded_paths(ExecWarp *warp)
{
    bool has_any = false;
    for (uint32_t i = warp->path_count; i > 0; i--) {
        if (warp->paths[i - 1].state == EXEC_PATH_YIELDED) {
            ExecPath path = exec_warp_take_path(warp, i - 1);
            path.state = EXEC_PATH_READY;
            exec_warp_add_path(warp, path);
            has_any = true;
        }
    }
    return has_any;
}

static void start_warp(ExecRun *run, ExecContext *kernel)
{
    const uint32_t lanes = exec_live_lanes(run);
    run->warp->has_started = true;
    if (!exec_enter(run, kernel, NULL, lanes))
        exec_stop(run,
                  (ExecThreads){&run->block->seen, run->warp->index, lanes, kernel->first_site},
                  EXEC_UNSUPPORTED, "a block whose registers and local arrays need over %d MiB",
                  EXEC_MOST_FRAME_BYTES >> 20);
}

bool exec_warp_run(ExecRun *run, ExecWarp *warp, ExecContext *kernel)
{
    run->warp = warp;
    if (!warp->has_started)
        start_warp(run, kernel);
    while (warp->path_count > 0 && !exec_has_stopped(run)) {
        ExecPath path;
        if (take_next_path(warp, &path))
            run_path(run, path);
        else if (wake_yielded_paths(warp))
            return true;
        else if (!exec_release_stuck_collective(run))
            break;
    }
    return false;
}
