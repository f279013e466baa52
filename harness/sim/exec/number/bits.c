// Logic, shifts and bit fields.
#include "sim/exec/number/number.h"

static uint32_t significant_bits(uint64_t value)
{
    return value == 0 ? 0 : 64 - (uint32_t)__builtin_clzll(value);
}

static uint64_t shift_left(uint64_t value, uint64_t count)
{
    return count < 64 ? value << count : 0;
}

static uint64_t shift_right(uint64_t value, uint64_t count)
{
    return count < 64 ? value >> count : 0;
}

static uint64_t shift_signed(uint64_t value, uint64_t count)
{
    return (uint64_t)((int64_t)value >> MIN(count, 63));
}

static uint32_t clamp_or_wrap(const PtxInstruction *instruction, uint64_t count)
{
    return instruction->flags & PTX_FLAG_CLAMP ? MIN((uint32_t)count, 32) : count & 31;
}

static uint64_t funnel_shift(const PtxInstruction *instruction, const uint64_t *sources)
{
    const uint64_t both = sources[1] << 32 | (uint32_t)sources[0];
    const uint32_t count = clamp_or_wrap(instruction, sources[2]);
    return instruction->mode == PTX_MODE_LEFT ? both << count >> 32 : both >> count;
}

static uint64_t find_top_bit(const PtxInstruction *instruction, uint64_t value)
{
    value = exec_extend(value, instruction->type);
    if (ptx_type_is_signed(instruction->type) && (int64_t)value < 0)
        value = ~value;
    if (value == 0)
        return UINT32_MAX;
    const uint32_t length = significant_bits(value);
    return instruction->flags & PTX_FLAG_SHIFT_AMOUNT ? ptx_type_bits(instruction->type) - length
                                                      : length - 1;
}

// The position of the nth set bit from `base`: upwards if n is positive, downwards if negative.
static uint64_t find_nth_bit(uint32_t mask, uint32_t base, int32_t n)
{
    if (n == 0)
        return base < 32 && (mask >> base & 1) ? base : UINT32_MAX;
    int64_t left = n < 0 ? -(int64_t)n : n;
    for (uint32_t position = base; position < 32; position += n < 0 ? UINT32_MAX : 1)
        if ((mask >> position & 1) && --left == 0)
            return position;
    return UINT32_MAX;
}

static uint64_t reverse(uint64_t value, uint32_t bits)
{
    uint64_t reversed = 0;
    for (uint32_t i = 0; i < bits; i++)
        reversed = reversed << 1 | (value >> i & 1);
    return reversed;
}

// The field goes to the top of the word, and comes down again with its sign or without.
static uint64_t extract_unsigned(PtxType type, uint64_t value, uint64_t position, uint64_t length)
{
    const uint64_t unused = 64 - MIN(length, 64);
    return shift_right(shift_left(shift_right(exec_extend(value, type), position), unused), unused);
}

static uint64_t extract_field(PtxType type, uint64_t value, uint64_t position, uint64_t length)
{
    if (!ptx_type_is_signed(type))
        return extract_unsigned(type, value, position, length);
    const uint64_t unused = 64 - MIN(length, 64);
    return shift_signed(shift_left(shift_signed(exec_extend(value, type), position), unused),
                        unused);
}

static uint64_t insert_field(uint64_t field, uint64_t value, uint32_t position, uint32_t length)
{
    if (position >= 64)
        return value;
    const uint64_t mask = exec_low_bits(length) << position;
    return (value & ~mask) | (field << position & mask);
}

static uint64_t look_up_logic(const uint64_t *sources)
{
    uint64_t result = 0;
    for (uint32_t row = 0; row < 8; row++)
        if (sources[3] >> row & 1)
            result |= (row & 4 ? sources[0] : ~sources[0]) & (row & 2 ? sources[1] : ~sources[1]) &
                      (row & 1 ? sources[2] : ~sources[2]);
    return result;
}

// Each nibble of a selector picks one of eight bytes, or with its top bit that byte's sign.
static uint64_t permute(PtxMode mode, const uint64_t *sources)
{
    static const uint16_t selectors[][4] = {
        {0x3210, 0x4321, 0x5432, 0x6543}, // f4e
        {0x5670, 0x6701, 0x7012, 0x0123}, // b4e
        {0x0000, 0x1111, 0x2222, 0x3333}, // rc8
        {0x3210, 0x3211, 0x3222, 0x3333}, // ecl
        {0x0000, 0x1110, 0x2210, 0x3210}, // ecr
        {0x1010, 0x3232, 0x1010, 0x3232}, // rc16
    };
    const uint64_t bytes = sources[1] << 32 | (uint32_t)sources[0];
    const uint64_t selector =
        mode == PTX_MODE_NONE ? sources[2] : selectors[mode - PTX_MODE_F4E][sources[2] & 3];
    uint64_t result = 0;
    for (uint32_t i = 0; i < 4; i++) {
        const uint64_t nibble = selector >> (4 * i);
        const uint64_t byte = bytes >> (8 * (nibble & 7)) & 0xff;
        result |= (nibble & 8 ? (byte >> 7) * 0xff : byte) << (8 * i);
    }
    return result;
}

// Those that programs seldom use, in one lane.
static uint64_t rearrange(const PtxInstruction *instruction, const uint64_t *sources)
{
    const PtxType type = instruction->type;
    const uint64_t a = exec_extend(sources[0], type);
    const uint64_t b = sources[1];
    switch (instruction->op) {
    case PTX_OP_CNOT:
        return a == 0;
    case PTX_OP_LOP3:
        return look_up_logic(sources);
    case PTX_OP_SHF:
        return funnel_shift(instruction, sources);
    case PTX_OP_CLZ:
        return ptx_type_bits(type) - significant_bits(a);
    case PTX_OP_BFIND:
        return find_top_bit(instruction, a);
    case PTX_OP_FNS:
        return find_nth_bit((uint32_t)a, (uint32_t)b, (int32_t)sources[2]);
    case PTX_OP_BREV:
        return reverse(a, ptx_type_bits(type));
    case PTX_OP_BFE:
        return extract_field(type, a, b & 0xff, sources[2] & 0xff);
    case PTX_OP_BFI:
        return insert_field(a, b, sources[2] & 0xff, sources[3] & 0xff);
    case PTX_OP_BMSK:
        return exec_low_bits(clamp_or_wrap(instruction, b)) << clamp_or_wrap(instruction, a);
    case PTX_OP_SZEXT:
        return extract_field(type, a, 0, clamp_or_wrap(instruction, b));
    default:
        g_assert(instruction->op == PTX_OP_PRMT);
        return permute(instruction->mode, sources);
    }
}

static void rearranging(const PtxInstruction *instruction, const ExecSources *in,
                        ExecVector *restrict out){
    WANTED_LANES(rearrange(instruction, (const uint64_t[]){a, b, c, in -> of[3][lane]}))}

EXEC_OPERATION(bits_in_both, EVERY_LANE((a & b)));
EXEC_OPERATION(bits_in_either, EVERY_LANE(a | b));
EXEC_OPERATION(bits_in_one, EVERY_LANE(a ^ b));
EXEC_OPERATION(complement, EVERY_LANE(~a));
EXEC_OPERATION(left_shift, EVERY_LANE(shift_left(a, b &UINT32_MAX)));
EXEC_OPERATION(right_shift,
               EVERY_LANE(shift_right(a &exec_low_bits(ptx_type_bits(instruction->type)),
                                      b &UINT32_MAX)));
EXEC_OPERATION(signed_shift,
               EVERY_LANE(shift_signed(exec_extend(a, instruction->type), b &UINT32_MAX)));
EXEC_OPERATION(unsigned_field,
               EVERY_LANE(extract_unsigned(instruction->type, a, b & 0xff, c & 0xff)));
EXEC_OPERATION(set_bit_count, EVERY_LANE(__builtin_popcountll(exec_extend(a, instruction->type))));

ExecOperation *exec_choose_bits(const PtxInstruction *instruction, ExecVectorSet set)
{
    const bool is_signed = ptx_type_is_signed(instruction->type);
    switch (instruction->op) {
    case PTX_OP_AND:
        return bits_in_both[set];
    case PTX_OP_OR:
        return bits_in_either[set];
    case PTX_OP_XOR:
        return bits_in_one[set];
    case PTX_OP_NOT:
        return complement[set];
    case PTX_OP_SHL:
        return left_shift[set];
    case PTX_OP_SHR:
        return is_signed ? signed_shift[set] : right_shift[set];
    case PTX_OP_BFE:
        return is_signed ? rearranging : unsigned_field[set];
    case PTX_OP_POPC:
        return set_bit_count[set];
    default:
        return rearranging;
    }
}
