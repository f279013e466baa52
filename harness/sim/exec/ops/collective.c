// Shuffles, votes, matches, reductions and __syncwarp.
#include "sim/exec/ops/collective.h"

#include "sim/exec/ops/exchange.h"
#include "sim/exec/state/undefined.h"

// The lanes that make one exchange. All sources are read before any result is written.
typedef struct {
    uint32_t lanes;
    uint32_t masks[LANES];
    uint64_t values[LANES];
    uint32_t undefined;
    ExecTaint taints[LANES];
} Exchange;

static PtxOperand mask_operand(const PtxInstruction *instruction)
{
    return instruction->sources[instruction->source_count - 1];
}

static uint32_t mask_of(const ExecPath *path, uint32_t lane)
{
    return (uint32_t)exec_values(path->frame, mask_operand(path->at))[lane];
}

static void gather(ExecRun *run, Exchange *exchange)
{
    const PtxInstruction *const instruction = run->instruction;
    const uint64_t *const values = exec_source(run, 0);
    const uint64_t *const masks = exec_values(run->frame, mask_operand(instruction));
    const uint64_t width =
        instruction->op == PTX_OP_VOTE ? 1 : exec_low_bits(ptx_type_bits(instruction->type));
    const uint64_t negation = (instruction->flags & PTX_FLAG_NEGATED) != 0;
    exchange->lanes |= run->lanes;
    FOR_EACH_LANE (lane, run->lanes) {
        exchange->values[lane] = (values[lane] ^ negation) & width;
        exchange->masks[lane] = (uint32_t)masks[lane] | 1U << lane;
    }
    FOR_EACH_LANE (lane, run->lanes & run->frame->undefined[instruction->sources[0]]) {
        exchange->taints[lane] = exec_taint_of(run, instruction->sources[0], lane);
        exchange->undefined |= 1U << lane;
    }
}

static void shuffle(ExecRun *run, const Exchange *exchange)
{
    const PtxInstruction *const instruction = run->instruction;
    const uint64_t *const operands = exec_source(run, 1);
    const uint64_t *const segments = exec_source(run, 2);
    uint64_t *const results = run->frame->registers[instruction->results[0]].of;
    uint64_t *const predicates = run->frame->registers[instruction->results[1]].of;
    exec_use_operand(run, instruction->sources[1], 31, EXEC_USE_ADDRESS);
    run->frame->undefined[instruction->results[0]] &= ~run->lanes;
    run->frame->undefined[instruction->results[1]] &= ~run->lanes;
    FOR_EACH_LANE (lane, run->lanes) {
        uint32_t source;
        predicates[lane] =
            exec_shuffle_source(instruction->mode, lane, operands[lane], segments[lane], &source);
        const bool is_in_mask = exchange->masks[lane] >> source & 1;
        const bool is_present = is_in_mask && exchange->lanes >> source & 1;
        results[lane] = is_present ? exchange->values[source] : 0;
        if (!is_present)
            exec_set_taint(run, instruction->results[0], lane,
                           exec_absent_lane_taint(run, is_in_mask));
        else if (exchange->undefined >> source & 1)
            exec_set_taint(run, instruction->results[0], lane, exchange->taints[source]);
    }
}

static uint32_t lanes_holding(const Exchange *exchange, uint32_t members, uint64_t value)
{
    uint32_t lanes = 0;
    FOR_EACH_LANE (lane, members)
        lanes |= (uint32_t)(exchange->values[lane] == value) << lane;
    return lanes;
}

static uint64_t combine(const PtxInstruction *instruction, const Exchange *exchange,
                        uint32_t members, uint32_t lane)
{
    if (instruction->op == PTX_OP_REDUX) {
        uint64_t result = exchange->values[lane];
        FOR_EACH_LANE (other, members & ~(1U << lane))
            result =
                exec_merge(instruction->mode, instruction->type, result, exchange->values[other]);
        return result;
    }
    if (instruction->op == PTX_OP_MATCH) {
        const uint32_t alike = lanes_holding(exchange, members, exchange->values[lane]);
        return instruction->mode == PTX_MODE_ANY || alike == members ? alike : 0;
    }
    return exec_vote_result(instruction->mode, members, lanes_holding(exchange, members, 1));
}

static void tally(ExecRun *run, const Exchange *exchange)
{
    const PtxInstruction *const instruction = run->instruction;
    ExecFrame *const frame = run->frame;
    frame->undefined[instruction->results[0]] &= ~run->lanes;
    frame->undefined[instruction->results[1]] &= ~run->lanes;
    uint32_t last_members = 0;
    uint64_t result = 0;
    FOR_EACH_LANE (lane, run->lanes) {
        const uint32_t members = exchange->masks[lane] & exchange->lanes;
        if (members != last_members || instruction->op == PTX_OP_MATCH)
            result = combine(instruction, exchange, members, lane);
        last_members = members;
        frame->registers[instruction->results[0]].of[lane] = result;
        frame->registers[instruction->results[1]].of[lane] = result != 0;

        const uint32_t undefined = members & exchange->undefined;
        if (undefined != 0) {
            ExecTaint taint = exchange->taints[lowest_lane(undefined)];
            taint.bits = instruction->mode == PTX_MODE_BALLOT ? undefined : UINT32_MAX;
            taint.is_computed = true;
            exec_set_taint(run, instruction->results[0], lane, taint);
        }
    }
}

static void elect(ExecRun *run, const Exchange *exchange)
{
    const PtxOperand *const results = run->instruction->results;
    run->frame->undefined[results[0]] &= ~run->lanes;
    run->frame->undefined[results[1]] &= ~run->lanes;
    FOR_EACH_LANE (lane, run->lanes) {
        const uint32_t leader = lowest_lane(exchange->masks[lane] & exchange->lanes);
        run->frame->registers[results[0]].of[lane] = leader;
        run->frame->registers[results[1]].of[lane] = lane == leader;
    }
}

// Lanes with different masks are different groups, each of which is announced alone.
static void announce(const ExecRun *run, const Exchange *exchange)
{
    const PtxOp op = run->instruction->op;
    ExecWarpSyncKind kind = op == PTX_OP_SHFL ? EXEC_WARP_SHUFFLE : EXEC_WARP_VOTE;
    if (op == PTX_OP_WARP_BARRIER)
        kind = EXEC_WARP_BARRIER;
    for (uint32_t left = exchange->lanes; left != 0;) {
        const uint32_t mask = exchange->masks[lowest_lane(left)];
        const ExecThreads group = exec_threads(run, mask & exchange->lanes);
        if ((mask & ~exec_live_lanes(run)) != 0)
            EXEC_ANNOUNCE(run, absence, &group, mask);
        EXEC_ANNOUNCE(run, warp_sync, &group, kind);
        left &= ~group.lanes;
    }
}

static void perform(ExecRun *run, const ExecPath *paths, uint32_t count)
{
    Exchange exchange;
    exchange.lanes = exchange.undefined = 0;
    for (uint32_t i = 0; i < count; i++) {
        exec_turn_to_path(run, &paths[i]);
        gather(run, &exchange);
    }
    for (uint32_t i = 0; i < count; i++) {
        exec_turn_to_path(run, &paths[i]);
        if (run->instruction->op == PTX_OP_SHFL)
            shuffle(run, &exchange);
        else if (run->instruction->op == PTX_OP_ELECT)
            elect(run, &exchange);
        else if (run->instruction->op != PTX_OP_WARP_BARRIER)
            tally(run, &exchange);
    }
    announce(run, &exchange);
}

// The waiting lanes that gave the same mask as this one, to the same kind of instruction.
static uint32_t partners_of(const ExecRun *run, const ExecPath *own, uint32_t lane)
{
    const ExecWarp *const warp = run->warp;
    const uint32_t wanted = mask_of(own, lane) & exec_live_lanes(run);
    uint32_t partners = 1U << lane;
    for (const ExecPath *path = warp->paths; path < warp->paths + warp->path_count; path++) {
        if (path->state != EXEC_PATH_AT_COLLECTIVE || path->at->op != own->at->op ||
            path->at->mode != own->at->mode)
            continue;
        FOR_EACH_LANE (other, path->lanes)
            partners |= (uint32_t)((mask_of(path, other) & exec_live_lanes(run)) == wanted)
                        << other;
    }
    return partners;
}

static void release(ExecRun *run, uint32_t lanes)
{
    ExecWarp *const warp = run->warp;
    ExecPath parts[LANES];
    uint32_t count = 0;
    for (uint32_t i = warp->path_count; i > 0; i--) {
        ExecPath *const path = &warp->paths[i - 1];
        if ((path->lanes & lanes) == 0)
            continue;
        parts[count] = *path;
        parts[count++].lanes &= lanes;
        path->lanes &= ~lanes;
        if (path->lanes == 0)
            exec_warp_take_path(warp, i - 1);
    }
    // The caller may be in the middle of an instruction of its own.
    const ExecFocus running = exec_focus(run);
    perform(run, parts, count);
    exec_turn_to(run, running);
    for (uint32_t i = 0; i < count; i++)
        exec_warp_go_on(warp, parts[i].frame, parts[i].at, parts[i].lanes);
}

// Releases one group that has all its lanes, if there is one.
static bool release_complete_group(ExecRun *run)
{
    const ExecWarp *const warp = run->warp;
    for (const ExecPath *path = warp->paths; path < warp->paths + warp->path_count; path++) {
        for (uint32_t left = path->lanes; path->state == EXEC_PATH_AT_COLLECTIVE && left != 0;) {
            const uint32_t lane = lowest_lane(left);
            const uint32_t partners = partners_of(run, path, lane);
            if ((mask_of(path, lane) & exec_live_lanes(run) & ~partners) == 0) {
                release(run, partners);
                return true;
            }
            left &= ~partners;
        }
    }
    return false;
}

// The running lanes gave various masks. Each must name only lanes that gave the same one.
static void check_masks_agree(const ExecRun *run, const uint64_t *masks)
{
    FOR_EACH_LANE (lane, run->lanes) {
        const uint32_t mask = (uint32_t)masks[lane];
        FOR_EACH_LANE (other, mask & run->lanes) {
            if (((mask ^ (uint32_t)masks[other]) & exec_live_lanes(run)) != 0) {
                const ExecDivergence divergence = {.kind = EXEC_DIVERGENT_MASKS_DIFFER,
                                                   .first = exec_threads(run, 1U << lane),
                                                   .second = exec_threads(run, 1U << other),
                                                   .mask = mask};
                EXEC_ANNOUNCE(run, divergence, &divergence);
                return;
            }
        }
    }
}

bool exec_collective(ExecRun *run)
{
    const ExecPath path = exec_running_path(run, EXEC_PATH_AT_COLLECTIVE);
    const uint64_t *const masks = exec_values(run->frame, mask_operand(path.at));
    exec_use_operand(run, mask_operand(path.at), UINT32_MAX, EXEC_USE_BRANCH);
    uint32_t wanted = 0;
    uint32_t wanted_by_all = UINT32_MAX;
    uint32_t outsiders = 0;
    FOR_EACH_LANE (lane, path.lanes) {
        wanted |= (uint32_t)masks[lane];
        wanted_by_all &= (uint32_t)masks[lane];
        outsiders |= ~(uint32_t)masks[lane] & 1U << lane;
    }
    if (outsiders != 0) {
        const ExecDivergence divergence = {.kind = EXEC_DIVERGENT_MASK,
                                           .first = exec_threads(run, outsiders),
                                           .mask = (uint32_t)masks[lowest_lane(outsiders)]};
        EXEC_ANNOUNCE(run, divergence, &divergence);
    } else if (wanted != wanted_by_all) {
        check_masks_agree(run, masks);
    }
    if ((wanted & exec_live_lanes(run) & ~path.lanes) == 0) {
        perform(run, &path, 1);
        return true;
    }
    exec_warp_add_path(run->warp, path);
    while (release_complete_group(run))
        continue;
    return false;
}

bool exec_release_stuck_collective(ExecRun *run)
{
    const ExecWarp *const warp = run->warp;
    const ExecPath *const end = warp->paths + warp->path_count;
    const ExecPath *stuck = NULL;
    for (const ExecPath *path = warp->paths; path < end; path++)
        if (path->state == EXEC_PATH_AT_COLLECTIVE && (!stuck || path->rank < stuck->rank))
            stuck = path;
    // The lanes that a group waited for may have exited since.
    if (!stuck || release_complete_group(run))
        return stuck != NULL;

    uint32_t mask = 0;
    FOR_EACH_LANE (lane, stuck->lanes)
        mask |= mask_of(stuck, lane);
    for (const ExecPath *path = warp->paths; path < end; path++) {
        if (path != stuck && (path->lanes & mask) != 0) {
            ExecDivergence divergence = {.kind = EXEC_DIVERGENT_WARP_SYNC,
                                         .first = exec_path_threads(run, warp->index, stuck),
                                         .second = exec_path_threads(run, warp->index, path),
                                         .mask = mask};
            divergence.second.lanes &= mask;
            EXEC_ANNOUNCE(run, divergence, &divergence);
            break;
        }
    }
    release(run, stuck->lanes);
    return true;
}
