// Reads and rounds single floats of every width, in every rounding mode.
#pragma once

#include "sim/exec/number/number.h"

#include <math.h>

typedef struct {
    int32_t fraction_bits;
    int32_t bias;
} FloatFormat;

static inline FloatFormat float_format(PtxType type)
{
    static const FloatFormat formats[] = {{10, 15}, {7, 127}, {23, 127}, {52, 1023}};
    return formats[(type - PTX_TYPE_F16) % G_N_ELEMENTS(formats)];
}

static inline uint64_t float_sign_bit(PtxType type)
{
    return UINT64_C(1) << (ptx_type_bits(type) - 1);
}

static inline uint64_t flush_subnormal(uint64_t bits, PtxType type)
{
    const bool is_tiny =
        (bits & (float_sign_bit(type) - 1)) >> float_format(type).fraction_bits == 0;
    return is_tiny ? bits & float_sign_bit(type) : bits;
}

// Exact. With `flushes`, a subnormal is read as zero.
EXEC_INLINE double exec_float_value(uint64_t bits, PtxType type, bool flushes)
{
    if (flushes)
        bits = flush_subnormal(bits, type);
    if (type == PTX_TYPE_F64)
        return exec_as_double(bits);
    if (type != PTX_TYPE_F16)
        return exec_as_float(type == PTX_TYPE_BF16 ? bits << 16 : bits);
    // A half's fields, put where a float has them, are short only of the difference in bias.
    const uint64_t fields = (bits & 0x7fff) << 13;
    const float magnitude = (bits & 0x7c00) == 0x7c00 ? exec_as_float(fields | 0x7f800000)
                                                      : exec_as_float(fields) * 0x1p112F;
    return bits & 0x8000 ? -magnitude : magnitude;
}

// The nearest value, in the rounding's sense, to magnitude * 2^exponent.
uint64_t exec_round_scaled(bool is_negative, uint64_t magnitude, int32_t exponent, PtxType type,
                           PtxRounding rounding);

static inline uint64_t exec_round_integer(bool is_negative, uint64_t magnitude, PtxType type,
                                          PtxRounding rounding)
{
    return exec_round_scaled(is_negative, magnitude, 0, type, rounding);
}

EXEC_INLINE uint64_t round_double(double value, PtxType type, PtxRounding rounding)
{
    const uint64_t bits = exec_double_bits(value);
    if (type == PTX_TYPE_F64)
        return bits;
    if (type == PTX_TYPE_F32 && rounding == PTX_ROUND_NEAREST)
        return exec_float_bits((float)value);
    if (isnan(value))
        return float_sign_bit(type) - 1;
    const int32_t field = (int32_t)(bits >> 52 & 0x7ff);
    const uint64_t magnitude = (bits & exec_low_bits(52)) | (uint64_t)(field != 0) << 52;
    return exec_round_scaled(bits >> 63, magnitude, MAX(field, 1) - 1075, type,
                             isinf(value) ? PTX_ROUND_NEAREST : rounding);
}

// Rounds a value to the type, then applies the instruction's .ftz, .sat and .relu.
EXEC_INLINE uint64_t exec_float_result(const PtxInstruction *instruction, PtxType type,
                                       double value)
{
    if (instruction->flags & PTX_FLAG_SAT)
        value = value > 0 ? MIN(value, 1) : 0;
    if ((instruction->flags & PTX_FLAG_RELU) && value <= 0)
        value = 0;
    const uint64_t bits = round_double(value, type, instruction->rounding);
    // In a conversion, .ftz concerns only the float.
    const bool flushes = (instruction->flags & PTX_FLAG_FTZ) &&
                         (instruction->op != PTX_OP_CVT || type == PTX_TYPE_F32);
    // A card rounds as if the exponent had no floor, and flushes what is then still too small.
    const uint64_t smallest_normal = UINT64_C(1) << float_format(type).fraction_bits;
    if (flushes && (bits & ~float_sign_bit(type)) == smallest_normal &&
        (round_double(2 * value, type, instruction->rounding) & ~float_sign_bit(type)) <
            2 * smallest_normal)
        return bits & float_sign_bit(type);
    return flushes ? flush_subnormal(bits, type) : bits;
}

// A double's NaN in a narrower type, with its sign and what fits of its payload.
uint64_t exec_narrow_nan(uint64_t double_bits, PtxType type);
