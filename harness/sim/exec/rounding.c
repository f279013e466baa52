// Reads and rounds floats of every width, in every rounding mode, without the host's help.
#include "sim/exec/number.h"

#include <glib.h>
#include <math.h>

typedef struct {
    int32_t fraction_bits;
    int32_t bias;
} Format;

static Format format_of(PtxType type)
{
    static const Format formats[] = {{10, 15}, {7, 127}, {23, 127}, {52, 1023}};
    return formats[type - PTX_TYPE_F16];
}

static uint64_t sign_bit(PtxType type)
{
    return UINT64_C(1) << (ptx_type_bits(type) - 1);
}

static uint64_t flush(uint64_t bits, PtxType type)
{
    const bool is_tiny = (bits & (sign_bit(type) - 1)) >> format_of(type).fraction_bits == 0;
    return is_tiny ? bits & sign_bit(type) : bits;
}

double exec_float_value(uint64_t bits, PtxType type, bool flushes)
{
    if (flushes)
        bits = flush(bits, type);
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
static uint64_t round_scaled(bool is_negative, uint64_t magnitude, int32_t exponent, PtxType type,
                             PtxRounding rounding)
{
    const Format format = format_of(type);
    const uint64_t sign = is_negative ? sign_bit(type) : 0;
    if (magnitude == 0)
        return sign;
    const int32_t top = exponent + 63 - __builtin_clzll(magnitude);
    const int32_t scale = MAX(top, 1 - format.bias);
    const int32_t dropped = scale - format.fraction_bits - exponent;
    const bool is_away = rounding == (is_negative ? PTX_ROUND_DOWN : PTX_ROUND_UP);

    uint64_t kept = dropped <= 0 ? magnitude << -dropped : 0;
    if (dropped >= 64) {
        kept = is_away; // only a double gets here, and its 53 bits are less than half a unit
    } else if (dropped > 0) {
        const uint64_t rest = magnitude & exec_low_bits((uint32_t)dropped);
        const uint64_t half = UINT64_C(1) << (dropped - 1);
        kept = magnitude >> dropped;
        kept += rounding == PTX_ROUND_NEAREST ? rest > half || (rest == half && kept % 2 == 1)
                                              : is_away && rest != 0;
    }
    // The leading 1 of `kept`, and any carry out of it, add themselves to the exponent's field.
    const uint64_t bits = ((uint64_t)(scale + format.bias - 1) << format.fraction_bits) + kept;
    const uint64_t infinity = (uint64_t)(2 * format.bias + 1) << format.fraction_bits;
    if (bits < infinity)
        return sign | bits;
    return sign | (rounding == PTX_ROUND_NEAREST || is_away ? infinity : infinity - 1);
}

uint64_t exec_round_integer(bool is_negative, uint64_t magnitude, PtxType type,
                            PtxRounding rounding)
{
    return round_scaled(is_negative, magnitude, 0, type, rounding);
}

static uint64_t round_double(double value, PtxType type, PtxRounding rounding)
{
    const uint64_t bits = exec_double_bits(value);
    if (type == PTX_TYPE_F64)
        return bits;
    if (isnan(value))
        return sign_bit(type) - 1;
    if (type == PTX_TYPE_F32 && rounding == PTX_ROUND_NEAREST)
        return exec_float_bits((float)value);
    const int32_t field = (int32_t)(bits >> 52 & 0x7ff);
    const uint64_t magnitude = (bits & exec_low_bits(52)) | (uint64_t)(field != 0) << 52;
    return round_scaled(bits >> 63, magnitude, MAX(field, 1) - 1075, type,
                        isinf(value) ? PTX_ROUND_NEAREST : rounding);
}

uint64_t exec_float_result(const PtxInstruction *instruction, PtxType type, double value)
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
    const uint64_t smallest_normal = UINT64_C(1) << format_of(type).fraction_bits;
    if (flushes && (bits & ~sign_bit(type)) == smallest_normal &&
        (round_double(2 * value, type, instruction->rounding) & ~sign_bit(type)) <
            2 * smallest_normal)
        return bits & sign_bit(type);
    return flushes ? flush(bits, type) : bits;
}

uint64_t exec_narrow_nan(uint64_t double_bits, PtxType type)
{
    const uint32_t fraction_bits = (uint32_t)format_of(type).fraction_bits;
    const uint64_t quiet = (sign_bit(type) - 1) & ~exec_low_bits(fraction_bits - 1);
    return (double_bits >> 63 ? sign_bit(type) : 0) | quiet |
           (double_bits & exec_low_bits(52)) >> (52 - fraction_bits);
}
