// The values that depend on where a thread is: special registers, stack addresses, the active mask.
#include "sim/exec/ops/special.h"

#include "sim/exec/state/address.h"

// The clock only has to move forwards, and the same way on every run.
enum { CYCLES_PER_INSTRUCTION = 256, WARPS_PER_MULTIPROCESSOR = 64 };

static uint64_t warp_value(const ExecRun *run, uint32_t special)
{
    const ExecLaunch *const launch = run->launch;
    const uint32_t multiprocessors = MAX(launch->multiprocessors, 1);
    const uint64_t workspace = run->grid_workspace ? run->grid_workspace->base : 0;
    if (special < PTX_SPECIAL_CTAID)
        return launch->block[special % 3];
    if (special < PTX_SPECIAL_NCTAID)
        return run->block->seen.index[special % 3];
    if (special < PTX_SPECIAL_LANEID)
        return launch->grid[special % 3];
    switch (special) {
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
        return (run->device->clock + run->outcome.warp_instructions) * CYCLES_PER_INSTRUCTION;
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

void exec_special(ExecRun *run)
{
    const PtxInstruction *const instruction = run->instruction;
    const uint32_t special = instruction->target;
    const bool is_register = instruction->op == PTX_OP_SPECIAL;
    ExecVector values;
    if (is_register && special < PTX_SPECIAL_NTID) {
        values = run->thread_indices[run->warp->index][special];
    } else if (is_register &&
               (special == PTX_SPECIAL_LANEID ||
                (special >= PTX_SPECIAL_LANEMASK_EQ && special <= PTX_SPECIAL_LANEMASK_GT))) {
        for (uint32_t lane = 0; lane < LANES; lane++)
            values.of[lane] = lane_value(special, lane);
    } else {
        uint64_t value = run->lanes;
        if (instruction->op != PTX_OP_ACTIVEMASK)
            value = is_register ? warp_value(run, special)
                                : exec_frame_address(run->frame) + instruction->offset;
        for (uint32_t lane = 0; lane < LANES; lane++)
            values.of[lane] = value;
    }
    exec_write_result(run, instruction->results[0], values.of);
}
