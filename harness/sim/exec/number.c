// Sends one lane's arithmetic to its family, and does the moves and comparisons.
#include "sim/exec/number.h"

#include <math.h>

bool exec_order_holds(PtxMode mode, int order)
{
    switch (mode) {
    case PTX_MODE_EQ:
    case PTX_MODE_EQU:
        return order == 0;
    case PTX_MODE_NE:
    case PTX_MODE_NEU:
        return order != 0;
    case PTX_MODE_LT:
    case PTX_MODE_LTU:
    case PTX_MODE_LO:
        return order < 0;
    case PTX_MODE_LE:
    case PTX_MODE_LEU:
    case PTX_MODE_LS:
        return order <= 0;
    case PTX_MODE_GT:
    case PTX_MODE_GTU:
    case PTX_MODE_HI:
        return order > 0;
    case PTX_MODE_GE:
    case PTX_MODE_GEU:
    case PTX_MODE_HS:
        return order >= 0;
    default:
        return mode == PTX_MODE_NUM;
    }
}

static bool holds(const PtxInstruction *instruction, PtxMode mode, uint64_t a, uint64_t b)
{
    const PtxType type = exec_element_type(instruction->source_type);
    if (!ptx_type_is_float(type)) {
        const uint64_t sign = (uint64_t)ptx_type_is_signed(type) << 63;
        a = exec_extend(a, type) ^ sign;
        b = exec_extend(b, type) ^ sign;
        return exec_order_holds(mode, (a > b) - (a < b));
    }
    const double x = exec_float_value(a, type, instruction->flags & PTX_FLAG_FTZ);
    const double y = exec_float_value(b, type, instruction->flags & PTX_FLAG_FTZ);
    if (isunordered(x, y))
        return exec_holds_for_nan(mode);
    return exec_order_holds(mode, (x > y) - (x < y));
}

// set and setp. A pair of halves gives an answer for each; otherwise the second is the opposite.
static void compare(const PtxInstruction *instruction, const uint64_t *sources, uint64_t *results)
{
    const bool is_pair = exec_element_type(instruction->source_type) != instruction->source_type;
    const uint64_t other = (sources[2] & 1) ^ ((instruction->flags & PTX_FLAG_NEGATED) != 0);
    results[0] = holds(instruction, instruction->mode, sources[0], sources[1]);
    results[1] = is_pair ? holds(instruction, instruction->mode, sources[0] >> 16, sources[1] >> 16)
                         : !results[0];
    for (size_t i = 0; i < 2 && instruction->second_mode != PTX_MODE_NONE; i++)
        results[i] = exec_merge(instruction->second_mode, PTX_TYPE_B32, results[i], other);
    if (instruction->op == PTX_OP_SETP)
        return;

    const PtxType type = exec_element_type(instruction->type);
    const uint64_t yes = ptx_type_is_float(type)
                             ? exec_round_integer(false, 1, type, PTX_ROUND_NEAREST)
                             : exec_low_bits(is_pair ? 16 : 32);
    results[0] = results[0] * yes | (is_pair ? results[1] * yes << 16 : 0);
}

void exec_compute_lane(const PtxInstruction *instruction, const uint64_t *sources,
                       uint64_t *results)
{
    const uint32_t part_bits = ptx_type_bits(instruction->type) / instruction->elements;
    switch (instruction->op) {
    case PTX_OP_MOV:
        results[0] = sources[0];
        break;
    case PTX_OP_PACK:
        results[0] = 0;
        for (uint32_t i = 0; i < instruction->elements; i++)
            results[0] |= (sources[i] & exec_low_bits(part_bits)) << (i * part_bits % 64);
        break;
    case PTX_OP_UNPACK:
        for (uint32_t i = 0; i < instruction->elements; i++)
            results[i] = sources[0] >> (i * part_bits % 64) & exec_low_bits(part_bits);
        break;
    case PTX_OP_SELP:
        results[0] = sources[sources[2] & 1 ? 0 : 1];
        break;
    case PTX_OP_SLCT:
        results[0] = sources[holds(instruction, PTX_MODE_GE, sources[2], 0) ? 0 : 1];
        break;
    case PTX_OP_SET:
    case PTX_OP_SETP:
        compare(instruction, sources, results);
        break;
    case PTX_OP_CVT:
        results[0] = exec_convert(instruction, sources);
        break;
    case PTX_OP_VIDEO:
        results[0] = exec_video(instruction, sources);
        break;
    default:
        results[0] = ptx_type_is_float(instruction->type)
                         ? exec_floating(instruction, sources)
                         : exec_integer(instruction, sources, &results[1]);
    }
}
