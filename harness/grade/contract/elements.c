// Reads an element of any type, and converts between floats and the 16-bit formats.
#include "grade/contract/elements.h"

#include <glib.h>
#include <math.h>

static const struct {
    size_t bytes;
    int digits;
} types[] = {
    [ELEMENT_U8] = {1, 3},   [ELEMENT_I8] = {1, 3},   [ELEMENT_F16] = {2, 5},
    [ELEMENT_BF16] = {2, 4}, [ELEMENT_I32] = {4, 10}, [ELEMENT_U32] = {4, 10},
    [ELEMENT_F32] = {4, 8},  [ELEMENT_I64] = {8, 20}, [ELEMENT_U64] = {8, 20},
    [ELEMENT_F64] = {8, 17},
};

size_t element_bytes(ElementType type)
{
    return types[type].bytes;
}

bool element_is_float(ElementType type)
{
    return type == ELEMENT_F16 || type == ELEMENT_BF16 || type == ELEMENT_F32 ||
           type == ELEMENT_F64;
}

int element_digits(ElementType type)
{
    return types[type].digits;
}

long double element_value(ElementType type, const void *values, size_t index)
{
    switch (type) {
    case ELEMENT_U8:
        return ((const uint8_t *)values)[index];
    case ELEMENT_I8:
        return ((const int8_t *)values)[index];
    case ELEMENT_I32:
        return ((const int32_t *)values)[index];
    case ELEMENT_U32:
        return ((const uint32_t *)values)[index];
    case ELEMENT_I64:
        return ((const int64_t *)values)[index];
    case ELEMENT_U64:
        return ((const uint64_t *)values)[index];
    case ELEMENT_F16:
        return half_to_float(((const uint16_t *)values)[index]);
    case ELEMENT_BF16:
        return bf16_to_float(((const uint16_t *)values)[index]);
    case ELEMENT_F32:
        return ((const float *)values)[index];
    case ELEMENT_F64:
        return ((const double *)values)[index];
    }
    g_assert_not_reached();
}

// Both formats have a sign, then an exponent, then this many bits of fraction.
enum { HALF_FRACTION = 10, BF16_FRACTION = 7, SIGN = 0x8000, MAGNITUDE = 0x7FFF };

static int bias_of(int fraction_bits)
{
    return MAGNITUDE >> (fraction_bits + 1);
}

static int infinity_of(int fraction_bits)
{
    return MAGNITUDE >> fraction_bits << fraction_bits;
}

static float widen(uint16_t bits, int fraction_bits)
{
    const int magnitude = bits & MAGNITUDE;
    // Subnormal numbers have the scale of the least exponent, and no leading one.
    const int exponent = MAX(1, magnitude >> fraction_bits);
    const int significand = magnitude - ((exponent - 1) << fraction_bits);
    float value = ldexpf((float)significand, exponent - bias_of(fraction_bits) - fraction_bits);
    if (magnitude >= infinity_of(fraction_bits))
        value = magnitude == infinity_of(fraction_bits) ? INFINITY : NAN;
    return bits & SIGN ? -value : value;
}

static uint16_t narrow(float value, int fraction_bits)
{
    const int sign = signbit(value) ? SIGN : 0;
    if (!isfinite(value))
        return (uint16_t)(sign | (isnan(value) ? MAGNITUDE : infinity_of(fraction_bits)));
    const int bias = bias_of(fraction_bits);
    const int exponent = value != 0 ? MAX(1, ilogbf(value) + bias) : 1;
    // Rounding up may carry into the exponent, as it should.
    const int significand = (int)lrintf(ldexpf(fabsf(value), bias + fraction_bits - exponent));
    return (uint16_t)(sign | MIN(((exponent - 1) << fraction_bits) + significand,
                                 infinity_of(fraction_bits)));
}

float half_to_float(uint16_t bits)
{
    return widen(bits, HALF_FRACTION);
}

uint16_t half_from_float(float value)
{
    return narrow(value, HALF_FRACTION);
}

float bf16_to_float(uint16_t bits)
{
    return widen(bits, BF16_FRACTION);
}

uint16_t bf16_from_float(float value)
{
    return narrow(value, BF16_FRACTION);
}
