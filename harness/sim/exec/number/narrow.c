// Conversions to and from tf32, e4m3 and e5m2.
#include "sim/exec/number/narrow.h"

enum { FLOAT_INFINITY = 0x7f800000 };

uint32_t exec_round_to_tf32(uint32_t bits, PtxRounding rounding)
{
    enum { UNIT = EXEC_TF32_UNUSED_BITS + 1 };
    if ((bits & INT32_MAX) > FLOAT_INFINITY)
        bits = rounding == PTX_ROUND_TIES_AWAY ? bits : INT32_MAX;
    else if (rounding == PTX_ROUND_TIES_AWAY)
        bits += UNIT / 2;
    else if (rounding == PTX_ROUND_NEAREST)
        bits += UNIT / 2 - 1 + bits / UNIT % 2;
    return bits & ~(uint32_t)EXEC_TF32_UNUSED_BITS;
}

static uint64_t to_tf32(const PtxInstruction *instruction, uint64_t bits)
{
    if ((instruction->flags & PTX_FLAG_RELU) && exec_as_float(bits) <= 0)
        return 0;
    const uint32_t rounded = exec_round_to_tf32((uint32_t)bits, instruction->rounding);
    // A card steps a NaN down too.
    const bool saturates =
        (instruction->flags & PTX_FLAG_FINITE) && (rounded & INT32_MAX) >= FLOAT_INFINITY;
    return saturates ? rounded - (EXEC_TF32_UNUSED_BITS + 1) : rounded;
}

// To the nearest, and never to infinity.
static uint64_t to_fp8(const PtxInstruction *instruction, double value)
{
    const bool is_e4m3 = instruction->type == PTX_TYPE_E4M3X2;
    const FloatFormat format = is_e4m3 ? (FloatFormat){3, 7} : (FloatFormat){2, 15};
    if (isnan(value))
        return 0x7f;
    if ((instruction->flags & PTX_FLAG_RELU) && value <= 0)
        return 0;
    const double magnitude = fmin(fabs(value), is_e4m3 ? 448 : 57344);
    const int scale = MAX(ilogb(fmax(magnitude, 0x1p-20)), 1 - format.bias);
    // The leading 1, and any carry out of it, add themselves to the exponent's field.
    const uint64_t kept = (uint64_t)rint(ldexp(magnitude, format.fraction_bits - scale));
    return (signbit(value) ? 0x80 : 0) |
           (((uint64_t)(scale + format.bias - 1) << format.fraction_bits) + kept);
}

static uint64_t to_half(const PtxInstruction *instruction, uint64_t bits)
{
    const PtxType source =
        instruction->source_type == PTX_TYPE_E4M3X2 ? PTX_TYPE_E4M3 : PTX_TYPE_E5M2;
    return exec_float_result(instruction, PTX_TYPE_F16, exec_fp8_value(bits & 0xff, source));
}

static uint64_t convert(const PtxInstruction *instruction, uint64_t a, uint64_t b)
{
    if (instruction->type == PTX_TYPE_TF32)
        return to_tf32(instruction, a);
    if (instruction->type == PTX_TYPE_F16X2)
        return to_half(instruction, a >> 8) << 16 | to_half(instruction, a);
    if (instruction->source_type == PTX_TYPE_F32)
        return to_fp8(instruction, exec_as_float(a)) << 8 | to_fp8(instruction, exec_as_float(b));
    return to_fp8(instruction, exec_float_value(a >> 16, PTX_TYPE_F16, false)) << 8 |
           to_fp8(instruction, exec_float_value(a, PTX_TYPE_F16, false));
}

void exec_convert_narrow(const PtxInstruction *instruction, const ExecSources *in,
                         ExecVector *restrict out)
{
    WANTED_LANES(convert(instruction, a, b))
}
