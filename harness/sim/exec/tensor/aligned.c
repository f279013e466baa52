// Gathers the lanes. Those that called a function at different times have frames of their own, and
// lend their operands to one of them.
#include "sim/exec/tensor/aligned.h"

#include "sim/exec/state/undefined.h"
#include "sim/exec/tensor/moves.h"
#include "sim/exec/tensor/product.h"
#include "sim/exec/tensor/promises.h"
#include "sim/exec/tensor/wgmma.h"

typedef struct {
    ExecWarp *warp;
    ExecPath parts[LANES]; // the first has the frame that is used
    uint32_t count;
} Gathering;

static void perform(ExecRun *run)
{
    static ExecHandler *const handlers[PTX_OP_LAST_ALIGNED + 1] = {
        [PTX_OP_LDMATRIX] = exec_load_fragment,
        [PTX_OP_STMATRIX] = exec_store_fragment,
        [PTX_OP_WMMA_LOAD] = exec_load_fragment,
        [PTX_OP_WMMA_STORE] = exec_store_fragment,
        [PTX_OP_MMA] = exec_mma,
        [PTX_OP_WGMMA_FENCE] = exec_wgmma_fence,
        [PTX_OP_WGMMA_COMMIT] = exec_wgmma_commit,
        [PTX_OP_WGMMA_WAIT] = exec_wgmma_wait,
        [PTX_OP_MOVMATRIX] = exec_transpose_fragment};
    handlers[run->instruction->op](run);
}

static bool is_at(const ExecPath *path, const ExecPath *place)
{
    return path->state == EXEC_PATH_AT_ALIGNED && path->at == place->at &&
           path->frame->context == place->frame->context;
}

static uint32_t lanes_at(const ExecWarp *warp, const ExecPath *place)
{
    uint32_t lanes = 0;
    for (uint32_t i = 0; i < warp->path_count; i++)
        lanes |= is_at(&warp->paths[i], place) ? warp->paths[i].lanes : 0;
    return lanes;
}

static void copy_lanes(ExecRun *run, ExecFrame *to, ExecFrame *from, uint32_t lanes,
                       const PtxOperand *operands, uint32_t count)
{
    for (const PtxOperand *operand = operands; operand < operands + count; operand++) {
        if (*operand <= PTX_OPERAND_SINK)
            continue;
        exec_blend(to->registers[*operand].of, from->registers[*operand].of, lanes);
        to->undefined[*operand] &= ~lanes;
        FOR_EACH_LANE (lane, from->undefined[*operand] & lanes) {
            run->frame = from;
            const ExecTaint taint = exec_taint_of(run, *operand, lane);
            run->frame = to;
            exec_set_taint(run, *operand, lane, taint);
        }
    }
}

// Returns a focus on all the lanes.
static ExecFocus gather(ExecRun *run, ExecWarp *warp, Gathering *gathering)
{
    const PtxInstruction *const instruction = run->instruction;
    const PtxOperand *const listed = ptx_listed_sources(exec_running_body(run), instruction);
    gathering->warp = warp;
    gathering->count = warp->path_count;
    memcpy(gathering->parts, warp->paths, warp->path_count * sizeof *warp->paths);
    warp->path_count = 0;
    ExecFrame *const host = gathering->parts[0].frame;
    for (const ExecPath *part = gathering->parts + 1; part < gathering->parts + gathering->count;
         part++) {
        copy_lanes(run, host, part->frame, part->lanes, instruction->sources,
                   instruction->source_count);
        copy_lanes(run, host, part->frame, part->lanes, listed, instruction->list.source_count);
    }
    return (ExecFocus){run->block, warp, host, instruction, UINT32_MAX};
}

static void disperse(ExecRun *run, const Gathering *gathering)
{
    const PtxInstruction *const instruction = run->instruction;
    const PtxOperand *const listed = ptx_listed_results(exec_running_body(run), instruction);
    ExecFrame *const host = gathering->parts[0].frame;
    for (const ExecPath *part = gathering->parts; part < gathering->parts + gathering->count;
         part++) {
        if (part->frame != host) {
            copy_lanes(run, part->frame, host, part->lanes, instruction->results,
                       instruction->result_count);
            copy_lanes(run, part->frame, host, part->lanes, listed, instruction->list.result_count);
        }
        exec_warp_go_on(gathering->warp, part->frame, instruction, part->lanes);
    }
}

static void perform_if_complete(ExecRun *run, const ExecPath *place)
{
    const uint32_t count = place->at->op == PTX_OP_WGMMA ? EXEC_WARPGROUP_WARPS : 1;
    const uint32_t first = run->warp->index / count * count;
    for (uint32_t i = first; i < first + count; i++)
        if (i >= run->block->seen.warp_count ||
            lanes_at(&run->block->warps[i], place) != UINT32_MAX)
            return;
    const ExecFocus running = exec_focus(run);
    Gathering gatherings[EXEC_WARPGROUP_WARPS];
    ExecFocus warps[EXEC_WARPGROUP_WARPS];
    for (uint32_t i = 0; i < count; i++)
        warps[i] = gather(run, &run->block->warps[first + i], &gatherings[i]);
    exec_turn_to(run, warps[0]);
    if (count > 1)
        exec_wgmma(run, warps);
    else
        perform(run);
    for (uint32_t i = 0; i < count; i++)
        disperse(run, &gatherings[i]);
    exec_turn_to(run, running);
}

bool exec_aligned(ExecRun *run)
{
    if (run->lanes == UINT32_MAX && run->instruction->op != PTX_OP_WGMMA) {
        perform(run);
        return true;
    }
    const ExecPath path = exec_running_path(run, EXEC_PATH_AT_ALIGNED);
    exec_warp_add_path(run->warp, path);
    perform_if_complete(run, &path);
    return false;
}

void exec_check_aligned(ExecRun *run)
{
    const ExecWarp *const warp = run->warp;
    const ExecPath *const end = warp->paths + warp->path_count;
    const ExecPath *stuck = NULL;
    for (const ExecPath *path = warp->paths; path < end; path++)
        if (path->state == EXEC_PATH_AT_ALIGNED && (!stuck || path->rank < stuck->rank))
            stuck = path;
    if (!stuck || lanes_at(warp, stuck) == UINT32_MAX)
        return;
    ExecDivergence divergence = {.kind = EXEC_DIVERGENT_WARP,
                                 .first = exec_path_threads(run, warp->index, stuck)};
    divergence.first.lanes = lanes_at(warp, stuck);
    for (const ExecPath *path = warp->paths; path < end; path++)
        if (!is_at(path, stuck))
            divergence.second = exec_path_threads(run, warp->index, path);
    exec_stop_diverged(run, &divergence);
}
