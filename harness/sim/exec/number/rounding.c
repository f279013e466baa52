// Rounds to a float of any width, in any rounding mode, without the host's help.
#include "sim/exec/number/rounding.h"

uint64_t exec_round_scaled(bool is_negative, uint64_t magnitude, int32_t exponent, PtxType type,
                           PtxRounding rounding)
{
    const FloatFormat format = float_format(type);
    const uint64_t sign = is_negative ? float_sign_bit(type) : 0;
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

uint64_t exec_narrow_nan(uint64_t double_bits, PtxType type)
{
    const uint32_t fraction_bits = (uint32_t)float_format(type).fraction_bits;
    const uint64_t quiet = (float_sign_bit(type) - 1) & ~exec_low_bits(fraction_bits - 1);
    return (double_bits >> 63 ? float_sign_bit(type) : 0) | quiet |
           (double_bits & exec_low_bits(52)) >> (52 - fraction_bits);
}
