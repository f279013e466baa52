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

void exec_compute(const PtxInstruction *instruction, const ExecSources *in,
                  ExecVector *restrict out)
{
    switch (instruction->op) {
    case PTX_OP_MOV:
        EVERY_LANE(a)
        break;
    case PTX_OP_SELP:
        EVERY_LANE(exec_select(c, a, b))
        break;
    case PTX_OP_PACK:
    case PTX_OP_UNPACK:
        repack(instruction, in, out);
        break;
    case PTX_OP_SET:
    case PTX_OP_SETP:
    case PTX_OP_SLCT:
        exec_compare(instruction, in, out);
        break;
    case PTX_OP_CVT:
        exec_convert(instruction, in, out);
        break;
    default:
        (ptx_type_is_float(instruction->type) ? exec_floating : exec_integer)(instruction, in, out);
    }
}
