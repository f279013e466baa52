// The 16-bit floats are taken apart by hand, since not every C compiler has them.
#include "sim/standin/blas/elements.h"

#include <math.h>
#include <stdint.h>

typedef struct {
    int fraction_bits;
    int least_exponent; // of a normal number
    uint16_t infinity;
} Format;

enum { SIGN = 0x8000 };

static Format format_of(cudaDataType type)
{
    return type == CUDA_R_16F ? (Format){10, -14, 0x7c00} : (Format){7, -126, 0x7f80};
}

static double widen(uint16_t bits, Format format)
{
    const int magnitude = bits & ~SIGN;
    const int field = magnitude >> format.fraction_bits;
    const int steps = field > 0 ? field - 1 : 0;
    double value = ldexp(magnitude - (steps << format.fraction_bits),
                         format.least_exponent + steps - format.fraction_bits);
    if (magnitude >= format.infinity)
        value = magnitude == format.infinity ? INFINITY : NAN;
    return bits & SIGN ? -value : value;
}

// A significand that rounds up to 2 carries into the exponent by itself.
static uint16_t narrow(double value, Format format)
{
    if (isnan(value))
        return SIGN - 1;
    const double exponent = fmax(logb(fmin(fabs(value), 0x1p200)), format.least_exponent);
    const double bits = ldexp(exponent - format.least_exponent, format.fraction_bits) +
                        nearbyint(ldexp(fabs(value), format.fraction_bits - (int)exponent));
    return (uint16_t)((signbit(value) ? SIGN : 0) | (int)fmin(bits, format.infinity));
}

size_t workbook_blas_element_bytes(cudaDataType type)
{
    switch (type) {
    case CUDA_R_8I:
        return sizeof(int8_t);
    case CUDA_R_16F:
    case CUDA_R_16BF:
        return sizeof(uint16_t);
    case CUDA_R_32I:
    case CUDA_R_32F:
        return sizeof(float);
    case CUDA_R_64F:
        return sizeof(double);
    default:
        return 0;
    }
}

double workbook_blas_read(const void *elements, size_t index, cudaDataType type)
{
    switch (type) {
    case CUDA_R_8I:
        return ((const int8_t *)elements)[index];
    case CUDA_R_32I:
        return ((const int32_t *)elements)[index];
    case CUDA_R_32F:
        return ((const float *)elements)[index];
    case CUDA_R_64F:
        return ((const double *)elements)[index];
    default:
        return widen(((const uint16_t *)elements)[index], format_of(type));
    }
}

void workbook_blas_write(void *elements, size_t index, cudaDataType type, double value)
{
    switch (type) {
    case CUDA_R_8I:
        ((int8_t *)elements)[index] = (int8_t)llrint(value);
        break;
    case CUDA_R_32I:
        ((int32_t *)elements)[index] = (int32_t)llrint(value);
        break;
    case CUDA_R_32F:
        ((float *)elements)[index] = (float)value;
        break;
    case CUDA_R_64F:
        ((double *)elements)[index] = value;
        break;
    default:
        ((uint16_t *)elements)[index] = narrow(value, format_of(type));
    }
}
