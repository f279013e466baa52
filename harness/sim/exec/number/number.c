// Sends an instruction to its family, and does the moves.
#include "sim/exec/number/number.h"

static void repack(const PtxInstruction *instruction, const ExecSources *in,
                   ExecVector *restrict out)
{
    const uint32_t bits = ptx_type_bits(instruction->type) / instruction->elements;
    for (uint32_t i = 0; i < instruction->elements; i++) {
        const uint32_t shift = i * bits % 64;
        if (instruction->op == PTX_OP_PACK) {
            EVERY_LANE((i ? out->of[lane] : 0) | (in->of[i][lane] & exec_low_bits(bits)) << shift)
        } else {
            EVERY_LANE(a >> shift & exec_low_bits(bits))
            out++;
        }
    }
}

EXEC_OPERATION(repacking, repack(instruction, in, out));
EXEC_OPERATION(selecting, EVERY_LANE(exec_select(c, a, b)));

ExecOperation *exec_choose_operation(const PtxInstruction *instruction, ExecVectorSet set)
{
    // A move adds its absent second source, which is 0.
    static const PtxInstruction move = {.op = PTX_OP_ADD};
    switch (instruction->op) {
    case PTX_OP_MOV:
        return exec_choose_integer(&move, set);
    case PTX_OP_SELP:
        return selecting[set];
    case PTX_OP_PACK:
    case PTX_OP_UNPACK:
        return repacking[set];
    case PTX_OP_SET:
    case PTX_OP_SETP:
    case PTX_OP_SLCT:
        return exec_choose_comparison(instruction, set);
    case PTX_OP_CVT:
        return exec_choose_conversion(instruction, set);
    default:
        return ptx_type_is_float(instruction->type) ? exec_choose_floating(instruction, set)
                                                    : exec_choose_integer(instruction, set);
    }
}
