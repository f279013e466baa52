// Integer arithmetic in one lane.
#include "sim/exec/number.h"

#include <glib.h>

// Holds any product or sum of two 64-bit values, but for the product of two large unsigned ones.
__extension__ typedef __int128 Wide;
__extension__ typedef unsigned __int128 UnsignedWide;

static Wide value_of(uint64_t bits, PtxType type)
{
    const uint64_t extended = exec_extend(bits, type);
    return ptx_type_is_signed(type) ? (Wide)(int64_t)extended : (Wide)extended;
}

uint64_t exec_merge(PtxMode mode, PtxType type, uint64_t a, uint64_t b)
{
    switch (mode) {
    case PTX_MODE_AND:
        return a & b;
    case PTX_MODE_OR:
        return a | b;
    case PTX_MODE_XOR:
        return a ^ b;
    case PTX_MODE_MIN:
        return value_of(a, type) < value_of(b, type) ? a : b;
    case PTX_MODE_MAX:
        return value_of(a, type) > value_of(b, type) ? a : b;
    default:
        return a + b;
    }
}

// A card subtracts by adding the complement, so there its carry means that nothing was borrowed.
// The compiler's own 128-bit division relies on that, when it follows a sub.cc with an addc.
static uint64_t add(const PtxInstruction *instruction, uint64_t a, uint64_t b, uint64_t carry_in,
                    uint64_t *carry)
{
    const bool subtracts = instruction->op == PTX_OP_SUB;
    if (instruction->flags & PTX_FLAG_SAT) {
        const int64_t sum = (int32_t)a + (subtracts ? -(int64_t)(int32_t)b : (int64_t)(int32_t)b);
        return (uint64_t)CLAMP(sum, INT32_MIN, INT32_MAX);
    }
    const uint32_t bits =
        ptx_type_bits(instruction->type) * (instruction->mode == PTX_MODE_WIDE ? 2 : 1);
    const uint64_t width = exec_low_bits(bits);
    const uint64_t extra = instruction->flags & PTX_FLAG_CARRY_IN ? carry_in & 1 : subtracts;
    const UnsignedWide sum = (UnsignedWide)(a & width) + ((subtracts ? ~b : b) & width) + extra;
    *carry = (uint64_t)(sum >> bits) & 1;
    return (uint64_t)sum;
}

static uint64_t multiply(const PtxInstruction *instruction, uint64_t a, uint64_t b)
{
    const PtxType type = instruction->type;
    if (instruction->op == PTX_OP_MUL24 || instruction->op == PTX_OP_MAD24) {
        const int64_t product = ptx_type_is_signed(type)
                                    ? exec_sign_extend(a, 24) * exec_sign_extend(b, 24)
                                    : (int64_t)((a & 0xffffff) * (b & 0xffffff));
        return (uint64_t)(instruction->mode == PTX_MODE_HI ? product >> 16 : product);
    }
    const UnsignedWide product = (UnsignedWide)value_of(a, type) * (UnsignedWide)value_of(b, type);
    return (uint64_t)(instruction->mode == PTX_MODE_HI ? product >> ptx_type_bits(type) : product);
}

// PTX leaves division by zero to the machine. A card gives all ones, and does not stop.
static uint64_t divide(const PtxInstruction *instruction, uint64_t a, uint64_t b)
{
    const bool wants_quotient = instruction->op == PTX_OP_DIV;
    a = exec_extend(a, instruction->type);
    b = exec_extend(b, instruction->type);
    if (b == 0)
        return UINT64_MAX;
    if (!ptx_type_is_signed(instruction->type))
        return wants_quotient ? a / b : a % b;
    if (b == UINT64_MAX)
        return wants_quotient ? -a : 0;
    return (uint64_t)(wants_quotient ? (int64_t)a / (int64_t)b : (int64_t)a % (int64_t)b);
}

static int64_t part_of(uint64_t word, uint32_t index, uint32_t bits, PtxType type)
{
    const uint64_t part = word >> (index * bits) & exec_low_bits(bits);
    return ptx_type_is_signed(type) ? exec_sign_extend(part, bits) : (int64_t)part;
}

static uint64_t dot_product(const PtxInstruction *instruction, const uint64_t *sources)
{
    const uint32_t terms = instruction->op == PTX_OP_DP4A ? 4 : 2;
    const uint32_t first_byte = instruction->mode == PTX_MODE_HI ? 2 : 0;
    uint64_t sum = sources[2];
    for (uint32_t i = 0; i < terms; i++)
        sum += (uint64_t)(part_of(sources[0], i, 32 / terms, instruction->type) *
                          part_of(sources[1], first_byte + i, 8, instruction->source_type));
    return sum;
}

uint64_t exec_integer(const PtxInstruction *instruction, const uint64_t *sources, uint64_t *carry)
{
    const PtxType type = instruction->type;
    const uint64_t a = sources[0];
    const uint64_t b = sources[1];
    switch (instruction->op) {
    case PTX_OP_ADD:
    case PTX_OP_SUB:
        return add(instruction, a, b, sources[3], carry);
    case PTX_OP_MUL:
    case PTX_OP_MUL24:
        return multiply(instruction, a, b);
    case PTX_OP_MAD:
    case PTX_OP_MAD24:
        return add(instruction, multiply(instruction, a, b), sources[2], sources[3], carry);
    case PTX_OP_SAD:
        return sources[2] + (value_of(a, type) < value_of(b, type) ? b - a : a - b);
    case PTX_OP_DIV:
    case PTX_OP_REM:
        return divide(instruction, a, b);
    case PTX_OP_ABS:
        return value_of(a, type) < 0 ? -a : a;
    case PTX_OP_NEG:
        return -a;
    case PTX_OP_MIN:
    case PTX_OP_MAX: {
        const uint64_t chosen =
            exec_merge(instruction->op == PTX_OP_MIN ? PTX_MODE_MIN : PTX_MODE_MAX, type, a, b);
        return (instruction->flags & PTX_FLAG_RELU) && value_of(chosen, type) < 0 ? 0 : chosen;
    }
    case PTX_OP_DP4A:
    case PTX_OP_DP2A:
        return dot_product(instruction, sources);
    default:
        return exec_bits(instruction, sources);
    }
}

static int64_t video_operation(const PtxInstruction *instruction, int64_t a, int64_t b)
{
    const int64_t count = instruction->flags & PTX_FLAG_CLAMP ? CLAMP(b, 0, 32) : b & 31;
    switch (instruction->mode) {
    case PTX_MODE_ADD:
        return a + b;
    case PTX_MODE_SUB:
        return a - b;
    case PTX_MODE_ABSDIFF:
        return a < b ? b - a : a - b;
    case PTX_MODE_AVERAGE:
        return (a + b + (a + b >= 0)) >> 1;
    case PTX_MODE_MIN:
        return MIN(a, b);
    case PTX_MODE_MAX:
        return MAX(a, b);
    case PTX_MODE_LEFT:
        return (int64_t)((uint64_t)a << count);
    case PTX_MODE_RIGHT:
        return a >> count;
    default:
        return exec_order_holds(instruction->mode, (a > b) - (a < b));
    }
}

// The same operation on each byte, each half or the whole of two words.
uint64_t exec_video(const PtxInstruction *instruction, const uint64_t *sources)
{
    // A comparison names no type for its result.
    const bool compares = instruction->third_type == PTX_TYPE_NONE;
    const PtxType a_type = compares ? instruction->type : instruction->source_type;
    const PtxType b_type = compares ? instruction->source_type : instruction->third_type;
    const uint32_t bits = 32 / instruction->elements;
    const bool is_signed = ptx_type_is_signed(instruction->type);
    const int64_t highest = (int64_t)exec_low_bits(bits - is_signed);
    const bool merges = instruction->second_mode != PTX_MODE_NONE;
    uint64_t result = merges ? exec_extend(sources[2], instruction->type) : 0;
    for (uint32_t i = 0; i < instruction->elements; i++) {
        int64_t part = video_operation(instruction, part_of(sources[0], i, bits, a_type),
                                       part_of(sources[1], i, bits, b_type));
        if (instruction->flags & PTX_FLAG_SAT)
            part = CLAMP(part, is_signed ? -highest - 1 : 0, highest);
        result = merges ? exec_merge(instruction->second_mode, PTX_TYPE_S64, result, (uint64_t)part)
                        : result | ((uint64_t)part & exec_low_bits(bits)) << (i * bits);
    }
    return result;
}
