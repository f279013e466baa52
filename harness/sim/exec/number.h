// What each arithmetic instruction computes in one lane. These are pure functions of the bits.
#pragma once

#include "sim/ptx/instruction.h"

#include <string.h>

// Gives all of an instruction's results.
void exec_compute_lane(const PtxInstruction *instruction, const uint64_t *sources,
                       uint64_t *results);

// The families. `sources` has PTX_MAX_SOURCES values.
uint64_t exec_integer(const PtxInstruction *instruction, const uint64_t *sources, uint64_t *carry);
uint64_t exec_bits(const PtxInstruction *instruction, const uint64_t *sources);
uint64_t exec_video(const PtxInstruction *instruction, const uint64_t *sources);
uint64_t exec_floating(const PtxInstruction *instruction, const uint64_t *sources);
uint64_t exec_convert(const PtxInstruction *instruction, const uint64_t *sources);

// Integer and, or, xor, add, min or max.
uint64_t exec_merge(PtxMode mode, PtxType type, uint64_t a, uint64_t b);

// Whether a comparison holds between ordered values, given the sign of their difference.
bool exec_order_holds(PtxMode mode, int order);

static inline bool exec_holds_for_nan(PtxMode mode)
{
    return (mode >= PTX_MODE_EQU && mode <= PTX_MODE_GEU) || mode == PTX_MODE_NAN;
}

// ---- rounding.c: `type` is a single float of any width. ----

// Exact. With `flushes`, a subnormal is read as zero.
double exec_float_value(uint64_t bits, PtxType type, bool flushes);

// Rounds a value to the type, then applies the instruction's .ftz, .sat and .relu.
uint64_t exec_float_result(const PtxInstruction *instruction, PtxType type, double value);

// A double's NaN in a narrower type, with its sign and what fits of its payload.
uint64_t exec_narrow_nan(uint64_t double_bits, PtxType type);

uint64_t exec_round_integer(bool is_negative, uint64_t magnitude, PtxType type,
                            PtxRounding rounding);

// The type of each half of a pair; any other type itself.
static inline PtxType exec_element_type(PtxType type)
{
    if (type == PTX_TYPE_F16X2)
        return PTX_TYPE_F16;
    return type == PTX_TYPE_BF16X2 ? PTX_TYPE_BF16 : type;
}

static inline uint64_t exec_low_bits(uint32_t count)
{
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

// `bits` is from 1 to 64.
static inline int64_t exec_sign_extend(uint64_t value, uint32_t bits)
{
    const uint32_t unused = (64 - bits) % 64;
    return (int64_t)(value << unused) >> unused;
}

// Cuts a register down to a type, and widens it again as the type's sign asks.
static inline uint64_t exec_extend(uint64_t value, PtxType type)
{
    const uint32_t bits = ptx_type_bits(type);
    return ptx_type_is_signed(type) ? (uint64_t)exec_sign_extend(value, bits)
                                    : value & exec_low_bits(bits);
}

static inline float exec_as_float(uint64_t bits)
{
    const uint32_t low = (uint32_t)bits;
    float value;
    memcpy(&value, &low, sizeof value);
    return value;
}

static inline double exec_as_double(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// A card has one NaN for all of its float results.
static inline uint32_t exec_float_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (bits & INT32_MAX) > 0x7f800000 ? INT32_MAX : bits;
}

static inline uint64_t exec_double_bits(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}
