// Shuffles, votes and __syncwarp as they nearly always are: all 32 lanes are here, each names them
// all, and every value is defined. Nobody has to wait, so the warp is served whole.
#pragma once

#include "sim/exec/state/run.h"

// A source outside the lane's segment gives the lane its own value, and a false predicate.
EXEC_INLINE bool exec_shuffle_source(PtxMode mode, uint32_t lane, uint64_t b, uint64_t c,
                                     uint32_t *source)
{
    const int32_t own = (int32_t)lane;
    const int32_t operand = (int32_t)(b & 31);
    const int32_t segment = (int32_t)(c >> 8 & 31);
    const int32_t limit = (own & segment) | ((int32_t)(c & 31) & ~segment);
    int32_t other = (own & segment) | (operand & ~segment);
    if (mode == PTX_MODE_UP)
        other = own - operand;
    else if (mode == PTX_MODE_DOWN)
        other = own + operand;
    else if (mode == PTX_MODE_BFLY)
        other = own ^ operand;
    const bool is_inside = mode == PTX_MODE_UP ? other >= limit : other <= limit;
    *source = is_inside ? (uint32_t)other : lane;
    return is_inside;
}

EXEC_INLINE void exec_find_shuffle_sources(PtxMode mode, const ExecRun *run,
                                           uint32_t *restrict sources, uint32_t *restrict insides)
{
    const uint64_t *const operands = exec_source(run, 1);
    const uint64_t *const segments = exec_source(run, 2);
    for (uint32_t lane = 0; lane < LANES; lane++)
        insides[lane] =
            exec_shuffle_source(mode, lane, operands[lane], segments[lane], &sources[lane]);
}

EXEC_INLINE void exec_shuffle_whole(ExecRun *run)
{
    const PtxInstruction *const instruction = run->instruction;
    uint32_t sources[LANES], insides[LANES], values[LANES];
    if (instruction->mode == PTX_MODE_UP)
        exec_find_shuffle_sources(PTX_MODE_UP, run, sources, insides);
    else if (instruction->mode == PTX_MODE_DOWN)
        exec_find_shuffle_sources(PTX_MODE_DOWN, run, sources, insides);
    else if (instruction->mode == PTX_MODE_BFLY)
        exec_find_shuffle_sources(PTX_MODE_BFLY, run, sources, insides);
    else
        exec_find_shuffle_sources(PTX_MODE_IDX, run, sources, insides);
    const uint64_t *const given = exec_source(run, 0);
    for (size_t lane = 0; lane < LANES; lane++)
        values[lane] = (uint32_t)given[lane];
    uint64_t *const results = run->frame->registers[instruction->results[0]].of;
    uint64_t *const predicates = run->frame->registers[instruction->results[1]].of;
    for (size_t lane = 0; lane < LANES; lane++)
        predicates[lane] = insides[lane];
    for (size_t lane = 0; lane < LANES; lane++)
        results[lane] = values[sources[lane]];
    run->frame->undefined[instruction->results[0]] = 0;
    run->frame->undefined[instruction->results[1]] = 0;
}

// What a vote gives, from the lanes that take part and those of them that say yes.
static inline uint32_t exec_vote_result(PtxMode mode, uint32_t members, uint32_t ayes)
{
    if (mode == PTX_MODE_BALLOT)
        return ayes;
    if (mode == PTX_MODE_ANY)
        return ayes != 0;
    return ayes == members || (mode == PTX_MODE_UNI && ayes == 0);
}

// Returns false, having done nothing, for any other collective.
EXEC_INLINE bool exec_exchange_whole(ExecRun *run)
{
    const PtxInstruction *const instruction = run->instruction;
    if (run->lanes != UINT32_MAX || instruction->op == PTX_OP_MATCH ||
        instruction->op == PTX_OP_REDUX || instruction->op == PTX_OP_ELECT)
        return false;
    uint32_t undefined = 0;
    for (size_t i = 0; i < instruction->source_count; i++)
        undefined |= run->frame->undefined[instruction->sources[i]];
    const uint64_t *const masks = exec_source(run, MAX(instruction->source_count, 1U) - 1U);
    uint64_t named_by_all = UINT32_MAX;
    for (size_t lane = 0; lane < LANES; lane++)
        named_by_all &= masks[lane];
    if (undefined != 0 || named_by_all != UINT32_MAX)
        return false;

    ExecWarpSyncKind kind = EXEC_WARP_BARRIER;
    if (instruction->op == PTX_OP_SHFL) {
        kind = EXEC_WARP_SHUFFLE;
        exec_shuffle_whole(run);
    } else if (instruction->op == PTX_OP_VOTE) {
        kind = EXEC_WARP_VOTE;
        const uint32_t holds = exec_true_lanes(exec_source(run, 0));
        const uint32_t ayes = instruction->flags & PTX_FLAG_NEGATED ? ~holds : holds;
        exec_write_uniform(run, instruction->results[0],
                           exec_vote_result(instruction->mode, UINT32_MAX, ayes));
    }
    if (!run->is_unchecked) {
        const ExecThreads threads = exec_threads(run, UINT32_MAX);
        EXEC_ANNOUNCE(run, warp_sync, &threads, kind);
    }
    return true;
}
