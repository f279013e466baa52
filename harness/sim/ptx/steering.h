// Finds the branches that decide whether a thread comes to a barrier, a shuffle or a vote.
#pragma once

#include "sim/ptx/instruction.h"

// Gives them PTX_FLAG_STEERS. The instructions have their ranks already.
void ptx_mark_steering_branches(PtxInstruction *instructions, uint32_t count);

static inline bool ptx_may_fall_through(const PtxInstruction *instruction)
{
    const PtxOp op = instruction->op;
    return instruction->guard >= 0 ||
           (op != PTX_OP_BRA && op != PTX_OP_RET && op != PTX_OP_EXIT && op != PTX_OP_TRAP);
}

static inline bool ptx_waits_for_others(const PtxInstruction *instruction)
{
    return instruction->op >= PTX_OP_SHFL && instruction->op <= PTX_OP_BARRIER;
}
