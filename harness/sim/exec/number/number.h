// What each arithmetic instruction computes, as a pure function of a warp's bits.
//
// An operation is written once, as an expression for one lane inside a loop over the warp.
#pragma once

#include "sim/exec/number/vectors.h"
#include "sim/ptx/instruction.h"

#include <glib.h>
#include <string.h>

typedef struct {
    const uint64_t *of[PTX_MAX_SOURCES]; // each has a value for every lane
    uint32_t lanes;                      // those whose results are wanted
} ExecSources;

// Sets each lane of `out` to an expression of that lane's a, b and c: the first three of `in`.
// The compiler turns it into vector instructions where it can, so idle lanes cost next to nothing.
#define EVERY_LANE(expression)                                                                     \
    for (uint64_t lane = 0; lane < LANES; lane++) {                                                \
        G_GNUC_UNUSED const uint64_t a = in->of[0][lane], b = in->of[1][lane],                     \
                                     c = in->of[2][lane];                                          \
        out->of[lane] = (uint64_t)(expression);                                                    \
    }

// The same for an expression that is too costly to work out in idle lanes.
#define WANTED_LANES(expression) EVERY_LANE(in->lanes >> lane & 1 ? (uint64_t)(expression) : 0)

// `out` has a vector for each of the instruction's results, and is none of the sources.
typedef void ExecOperation(const PtxInstruction *instruction, const ExecSources *in,
                           ExecVector *restrict out);

// Defines an ExecOperation with this body for each vector set.
#define EXEC_OPERATION(name, ...)                                                                  \
    EXEC_VERSIONS(name,                                                                            \
                  (G_GNUC_UNUSED const PtxInstruction *instruction, const ExecSources *in,         \
                   ExecVector *restrict out),                                                      \
                  __VA_ARGS__)

// Which operation an instruction stands for. That is settled once, before the instruction runs.
typedef ExecOperation *ExecChooser(const PtxInstruction *instruction, ExecVectorSet set);

// The first takes any arithmetic, and hands it to the one of the others that is its family.
ExecChooser exec_choose_operation, exec_choose_integer, exec_choose_bits, exec_choose_floating,
    exec_choose_conversion, exec_choose_comparison;

// Floating-point arithmetic in one lane, for atomics.
uint64_t exec_floating_lane(const PtxInstruction *instruction, uint64_t a, uint64_t b, uint64_t c);

// Whether a comparison holds between ordered values, given the sign of their difference.
bool exec_order_holds(PtxMode mode, int order);

// The type of each half of a pair; any other type itself.
static inline PtxType exec_element_type(PtxType type)
{
    if (type == PTX_TYPE_F16X2)
        return PTX_TYPE_F16;
    return type == PTX_TYPE_BF16X2 ? PTX_TYPE_BF16 : type;
}

static inline uint64_t exec_low_bits(uint32_t count)
{
    // With no branch, which would keep a loop around it from using vectors.
    return ((uint64_t)(count < 64) << count % 64) - 1;
}

// `bits` is from 1 to 64.
static inline int64_t exec_sign_extend(uint64_t value, uint32_t bits)
{
    const uint32_t unused = (64 - bits) % 64;
    return (int64_t)(value << unused) >> unused;
}

// The bit that makes an integer of this type negative, or 0 if the type is unsigned.
static inline uint64_t exec_sign_bit(PtxType type)
{
    return (uint64_t)ptx_type_is_signed(type) << (ptx_type_bits(type) - 1);
}

// Cuts a register down to a type, and widens it again as the type's sign asks.
static inline uint64_t exec_extend(uint64_t value, PtxType type)
{
    const uint64_t sign = exec_sign_bit(type);
    return ((value & exec_low_bits(ptx_type_bits(type))) ^ sign) - sign;
}

// Integers of a type, whatever its width and sign, are in the same order as these.
static inline int64_t exec_order_key(uint64_t value, PtxType type)
{
    const uint64_t flips = exec_sign_bit(type) ^ UINT64_C(1) << 63;
    return (int64_t)((value & exec_low_bits(ptx_type_bits(type))) ^ flips);
}

static inline bool exec_is_less(uint64_t a, uint64_t b, PtxType type)
{
    return exec_order_key(a, type) < exec_order_key(b, type);
}

// `a` if the predicate holds, else `b`, with no branch.
static inline uint64_t exec_select(uint64_t predicate, uint64_t a, uint64_t b)
{
    return b ^ ((a ^ b) & -(predicate & 1));
}

// Integer and, or, xor, min, max or add: what atomics and reductions share with plain arithmetic.
EXEC_INLINE uint64_t exec_merge(PtxMode mode, PtxType type, uint64_t a, uint64_t b)
{
    switch (mode) {
    case PTX_MODE_AND:
        return a & b;
    case PTX_MODE_OR:
        return a | b;
    case PTX_MODE_XOR:
        return a ^ b;
    case PTX_MODE_MIN:
        return exec_is_less(a, b, type) ? a : b;
    case PTX_MODE_MAX:
        return exec_is_less(b, a, type) ? a : b;
    default:
        return a + b;
    }
}

// Whether an instruction rounds to the nearest and has no other modifier, as nearly all do.
static inline bool exec_is_plain(const PtxInstruction *instruction)
{
    return (instruction->flags & ~(uint32_t)PTX_FLAG_ROUNDED) == 0 &&
           instruction->rounding == PTX_ROUND_NEAREST;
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
