// cvt in one lane.
#include "sim/exec/number.h"

#include <glib.h>
#include <math.h>

static double round_to_integer(double value, PtxRounding rounding)
{
    switch (rounding) {
    case PTX_ROUND_ZERO:
        return trunc(value);
    case PTX_ROUND_DOWN:
        return floor(value);
    case PTX_ROUND_UP:
        return ceil(value);
    default:
        return rint(value);
    }
}

// The integer of a type that is nearest to this one.
static uint64_t saturate(bool is_negative, uint64_t magnitude, PtxType type)
{
    const bool is_signed = ptx_type_is_signed(type);
    const uint64_t highest = exec_low_bits(ptx_type_bits(type) - is_signed);
    if (!is_negative)
        return MIN(magnitude, highest);
    return is_signed ? -MIN(magnitude, highest + 1) : 0;
}

static uint64_t from_integer(const PtxInstruction *instruction, uint64_t bits)
{
    const PtxType type = exec_element_type(instruction->type);
    const uint64_t value = exec_extend(bits, instruction->source_type);
    const bool is_negative = ptx_type_is_signed(instruction->source_type) && (int64_t)value < 0;
    const uint64_t magnitude = is_negative ? -value : value;
    const bool saturates = instruction->flags & PTX_FLAG_SAT;
    if (!ptx_type_is_float(type))
        return saturates ? saturate(is_negative, magnitude, type) : exec_extend(value, type);
    return saturates ? exec_round_integer(false, !is_negative && value != 0, type, PTX_ROUND_ZERO)
                     : exec_round_integer(is_negative, magnitude, type, instruction->rounding);
}

static uint64_t from_float(const PtxInstruction *instruction, uint64_t bits)
{
    const PtxType type = exec_element_type(instruction->type);
    const PtxType source = exec_element_type(instruction->source_type);
    double value = exec_float_value(bits, source,
                                    (instruction->flags & PTX_FLAG_FTZ) && source == PTX_TYPE_F32);
    if (instruction->flags & PTX_FLAG_TO_INTEGER)
        value = round_to_integer(value, instruction->rounding);
    if (isnan(value) && ptx_type_is_float(type) && !(instruction->flags & PTX_FLAG_SAT)) {
        if (source == PTX_TYPE_F64)
            return exec_narrow_nan(bits, type);
        if (source == PTX_TYPE_BF16 && type == PTX_TYPE_F32)
            return bits << 16;
    }
    if (ptx_type_is_float(type))
        return exec_float_result(instruction, type, value);

    const uint32_t width = ptx_type_bits(type);
    if (isnan(value))
        return source == PTX_TYPE_F64 || width == 64 ? exec_extend(UINT64_C(1) << (width - 1), type)
                                                     : 0;
    return saturate(value < 0, fabs(value) < 0x1p64 ? (uint64_t)fabs(value) : UINT64_MAX, type);
}

uint64_t exec_convert(const PtxInstruction *instruction, const uint64_t *sources)
{
    if (!ptx_type_is_float(instruction->source_type))
        return from_integer(instruction, sources[0]);
    const uint64_t first = from_float(instruction, sources[0]);
    const bool makes_pair = exec_element_type(instruction->type) != instruction->type;
    return makes_pair ? first << 16 | from_float(instruction, sources[1]) : first;
}
