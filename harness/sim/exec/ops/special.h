// The values that depend on where a thread is: special registers, stack addresses, the active mask.
#pragma once

#include "sim/exec/state/run.h"

ExecHandler *exec_choose_special(const PtxInstruction *instruction, ExecVectorSet set);

static inline bool exec_reads_clock(const PtxInstruction *instruction)
{
    return instruction->op == PTX_OP_SPECIAL && instruction->target == PTX_SPECIAL_CLOCK;
}
