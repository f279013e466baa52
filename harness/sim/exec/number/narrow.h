// The floats that only conversions and tensor cores know: tf32, and the two kinds of 8 bits.
#pragma once

#include "sim/exec/number/rounding.h"

// A tf32 is a float whose lowest bits count for nothing.
enum { EXEC_TF32_UNUSED_BITS = 0x1fff };

// Exact.
EXEC_INLINE float exec_fp8_value(uint64_t bits, PtxType type)
{
    if (type == PTX_TYPE_E5M2) // the upper byte of a half
        return (float)exec_float_value(bits << 8, PTX_TYPE_F16, false);
    // An e4m3 has no infinity, and only one NaN of each sign.
    const float magnitude =
        (bits & 0x7f) == 0x7f ? NAN : exec_as_float((bits & 0x7f) << 20) * 0x1p120F;
    return bits & 0x80 ? -magnitude : magnitude;
}

uint32_t exec_round_to_tf32(uint32_t bits, PtxRounding rounding);

// For a cvt to or from any of them.
ExecOperation exec_convert_narrow;
