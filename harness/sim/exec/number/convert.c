// Conversions between types.
#include "sim/exec/number/narrow.h"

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
static uint64_t saturate(uint64_t bits, PtxType source, PtxType type)
{
    const uint64_t value = exec_extend(bits, source);
    const uint64_t sign = exec_sign_bit(type);
    if (ptx_type_is_signed(source) && (int64_t)value < 0)
        return -MIN(-value, sign);
    return MIN(value, exec_low_bits(ptx_type_bits(type)) - sign);
}

// Drops the fraction, and saturates, for a type of up to 32 bits.
EXEC_INLINE uint64_t to_short_integer(double value, PtxType type)
{
    const uint64_t sign = exec_sign_bit(type);
    const double lowest = -(double)(int64_t)sign;
    const double highest = (double)(int64_t)(exec_low_bits(ptx_type_bits(type)) - sign);
    const double number = isnan(value) ? 0 : value;
    const double raised = number > lowest ? number : lowest;
    return (uint64_t)(int64_t)(raised < highest ? raised : highest);
}

static uint64_t to_integer(double value, PtxType source, PtxType type)
{
    const uint32_t width = ptx_type_bits(type);
    const uint64_t sign = exec_sign_bit(type);
    const uint64_t highest = exec_low_bits(width) - sign;
    if (isnan(value) && (source == PTX_TYPE_F64 || width == 64))
        return exec_extend(UINT64_C(1) << (width - 1), type);
    if (width < 64)
        return to_short_integer(value, type);
    if (value >= (double)highest)
        return highest;
    if (value <= -(double)sign)
        return -sign;
    return value < 0x1p63 ? (uint64_t)(int64_t)value : (uint64_t)value;
}

EXEC_INLINE uint64_t to_float(const PtxInstruction *instruction, PtxType source, uint64_t bits)
{
    const PtxType type = exec_element_type(instruction->type);
    const uint64_t value = exec_extend(bits, source);
    if (ptx_type_bits(source) < 64) // a double holds it exactly
        return exec_float_result(instruction, type, (double)(int64_t)value);
    const bool is_negative = ptx_type_is_signed(source) && (int64_t)value < 0;
    if (instruction->flags & PTX_FLAG_SAT)
        return exec_float_result(instruction, type, !is_negative && value != 0);
    return exec_round_integer(is_negative, is_negative ? -value : value, type,
                              instruction->rounding);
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
    if (!ptx_type_is_float(type))
        return to_integer(value, source, type);
    const uint64_t result = exec_float_result(instruction, type, value);
    // The largest finite value has the bits just below those of infinity.
    return result -
           ((instruction->flags & PTX_FLAG_FINITE) && isinf(exec_float_value(result, type, false)));
}

static void convert_by_lane(const PtxInstruction *instruction, const ExecSources *in,
                            ExecVector *restrict out)
{
    const PtxType type = instruction->type;
    const PtxType source = instruction->source_type;
    if (ptx_type_is_float(source) && exec_element_type(type) != type)
        WANTED_LANES(from_float(instruction, a) << 16 | from_float(instruction, b))
    else if (ptx_type_is_float(source))
        WANTED_LANES(from_float(instruction, a))
    else if (ptx_type_is_float(type))
        WANTED_LANES(to_float(instruction, source, a))
    else
        WANTED_LANES(saturate(a, source, type))
}

EXEC_OPERATION(resizing, EVERY_LANE(exec_extend(exec_extend(a, instruction->source_type),
                                                instruction->type)));
EXEC_OPERATION(truncating, EVERY_LANE(to_short_integer(exec_as_float(a), instruction->type)));
EXEC_OPERATION(nearest_float,
               EVERY_LANE(exec_float_bits((float)(int64_t)exec_extend(a,
                                                                      instruction->source_type))));

ExecOperation *exec_choose_conversion(const PtxInstruction *instruction, ExecVectorSet set)
{
    const PtxType source = instruction->source_type;
    const bool makes_float = ptx_type_is_float(instruction->type);
    if (instruction->type >= PTX_TYPE_TF32 || source >= PTX_TYPE_TF32)
        return exec_convert_narrow;
    if (source == PTX_TYPE_F32 && !makes_float && instruction->rounding == PTX_ROUND_ZERO &&
        ptx_type_bits(instruction->type) < 64)
        return truncating[set];
    if (ptx_type_is_float(source))
        return convert_by_lane;
    if (instruction->type == PTX_TYPE_F32 && exec_is_plain(instruction) &&
        ptx_type_bits(source) < 64)
        return nearest_float[set];
    return makes_float || (instruction->flags & PTX_FLAG_SAT) ? convert_by_lane : resizing[set];
}
