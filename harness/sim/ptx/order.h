// Decides the order in which the diverged lanes of a warp run, and so where they meet again.
//
// Each instruction gets a rank, and the lanes with the lowest rank run first. Ranks follow the flow
// of control, whatever the layout of the text: both arms of a branch come before their join, and a
// loop's whole body before anything after the loop. Lanes that go round a loop take a rank just
// past its body, so that they wait for the others before the next turn.
#pragma once

#include "sim/ptx/instruction.h"

// Sets the three ranks of each instruction. The last one must not fall through.
void ptx_rank_instructions(PtxInstruction *instructions, uint32_t count);

static inline bool ptx_rank_closes_loop(uint32_t rank)
{
    return rank % 2 == 1;
}
