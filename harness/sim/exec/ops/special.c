// The values that depend on where a thread is: special registers, stack addresses, the active mask.
#include "sim/exec/ops/special.h"

#include "sim/exec/state/address.h"

// The clock only has to move forwards, and the same way on every run.
enum { CYCLES_PER_INSTRUCTION = 256, WARPS_PER_MULTIPROCESSOR = 64 };

static uint32_t cluster_value(const ExecRun *run, uint32_t special)
{
    const uint32_t axis = special % 3;
    const uint32_t side = exec_cluster_side(run->launch, axis);
    switch (special - axis) {
    case PTX_SPECIAL_CLUSTERID:
        return run->block->seen.index[axis] / side;
    case PTX_SPECIAL_NCLUSTERID:
        return exec_clusters_along(run->launch, axis);
    case PTX_SPECIAL_CLUSTER_CTAID:
        return run->block->seen.index[axis] % side;
    default:
        return side;
    }
}

static uint64_t warp_value(const ExecRun *run, uint32_t special)
{
    const ExecLaunch *const launch = run->launch;
    const uint32_t multiprocessors = MAX(launch->multiprocessors, 1);
    const uint64_t workspace = run->grid_workspace ? run->grid_workspace->base : 0;
    switch (special) {
    case PTX_SPECIAL_CLUSTER_CTARANK:
        return run->block->seen.rank;
    case PTX_SPECIAL_CLUSTER_NCTARANK:
        return run->cluster->size;
    case PTX_SPECIAL_IS_EXPLICIT_CLUSTER:
        return launch->cluster[0] != 0;
    case PTX_SPECIAL_WARPID:
        return run->warp->index;
    case PTX_SPECIAL_NWARPID:
        return WARPS_PER_MULTIPROCESSOR;
    case PTX_SPECIAL_SMID:
        return run->block->seen.number % multiprocessors;
    case PTX_SPECIAL_NSMID:
        return multiprocessors;
    case PTX_SPECIAL_GRIDID:
        return run->device->launches;
    case PTX_SPECIAL_CLOCK:
        return (run->device->clock + run->outcome.warp_instructions + run->slept) *
               CYCLES_PER_INSTRUCTION;
    case PTX_SPECIAL_DYNAMIC_SMEM_SIZE:
        return launch->dynamic_shared_bytes;
    case PTX_SPECIAL_TOTAL_SMEM_SIZE:
        return launch->dynamic_shared_bytes + launch->kernel->static_shared_bytes;
    case PTX_SPECIAL_GRID_WORKSPACE_HIGH:
        return workspace >> 32;
    default:
        return (uint32_t)workspace;
    }
}

static uint32_t lane_value(uint32_t special, uint32_t lane)
{
    const uint32_t own = 1U << lane;
    switch (special) {
    case PTX_SPECIAL_LANEMASK_EQ:
        return own;
    case PTX_SPECIAL_LANEMASK_LE:
        return own | (own - 1);
    case PTX_SPECIAL_LANEMASK_LT:
        return own - 1;
    case PTX_SPECIAL_LANEMASK_GE:
        return ~(own - 1);
    case PTX_SPECIAL_LANEMASK_GT:
        return ~(own | (own - 1));
    default:
        return lane;
    }
}

EXEC_INLINE void give_lanes(ExecRun *run, const uint32_t *by_lane)
{
    const PtxOperand result = run->instruction->results[0];
    uint64_t *const values = exec_begin_result(run, result);
    for (size_t lane = 0; lane < LANES; lane++)
        values[lane] = by_lane[lane];
    exec_end_result(run, result, values);
}

EXEC_INLINE void give(ExecRun *run, uint64_t value)
{
    exec_write_uniform(run, run->instruction->results[0], value);
}

EXEC_HANDLER(thread_index,
             give_lanes(run, run->thread_indices[run->warp->index][run->instruction->target]));
EXEC_HANDLER(block_side,
             give(run, run->launch->block[run->instruction->target - PTX_SPECIAL_NTID]));
EXEC_HANDLER(block_index,
             give(run, run->block->seen.index[run->instruction->target - PTX_SPECIAL_CTAID]));
EXEC_HANDLER(grid_side,
             give(run, run->launch->grid[run->instruction->target - PTX_SPECIAL_NCTAID]));
EXEC_HANDLER(of_cluster, give(run, cluster_value(run, run->instruction->target)));
EXEC_HANDLER(of_warp, give(run, warp_value(run, run->instruction->target)));
EXEC_HANDLER(active_mask, give(run, run->lanes));
EXEC_HANDLER(frame_address, give(run, exec_frame_address(run->frame) + run->instruction->offset));
EXEC_HANDLER(of_lane, {
    uint32_t by_lane[LANES];
    for (uint32_t lane = 0; lane < LANES; lane++)
        by_lane[lane] = lane_value(run->instruction->target, lane);
    give_lanes(run, by_lane);
});

ExecHandler *exec_choose_special(const PtxInstruction *instruction, ExecVectorSet set)
{
    static ExecHandler *const *const with_axes[] = {thread_index, block_side, block_index,
                                                    grid_side};
    const uint32_t special = instruction->target;
    if (instruction->op != PTX_OP_SPECIAL)
        return instruction->op == PTX_OP_ACTIVEMASK ? active_mask[set] : frame_address[set];
    if (special < PTX_SPECIAL_LANEID)
        return special < PTX_SPECIAL_CLUSTERID ? with_axes[special / 3][set] : of_cluster[set];
    const bool is_mask = special >= PTX_SPECIAL_LANEMASK_EQ && special <= PTX_SPECIAL_LANEMASK_GT;
    return is_mask || special == PTX_SPECIAL_LANEID ? of_lane[set] : of_warp[set];
}
