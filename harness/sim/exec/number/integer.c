// Integer arithmetic.
#include "sim/exec/number/number.h"

__extension__ typedef unsigned __int128 Wide;

static Wide widen(uint64_t bits, PtxType type)
{
    const uint64_t extended = exec_extend(bits, type);
    return ptx_type_is_signed(type) ? (Wide)(int64_t)extended : extended;
}

// Only for types of up to 32 bits, whose whole product fits.
static uint64_t short_product(uint64_t a, uint64_t b, PtxType type)
{
    return exec_extend(a, type) * exec_extend(b, type);
}

static uint64_t multiply_24(const PtxInstruction *instruction, uint64_t a, uint64_t b)
{
    const int64_t product = ptx_type_is_signed(instruction->type)
                                ? exec_sign_extend(a, 24) * exec_sign_extend(b, 24)
                                : (int64_t)((a & 0xffffff) * (b & 0xffffff));
    return (uint64_t)(instruction->mode == PTX_MODE_HI ? product >> 16 : product);
}

// Applies .sat and the carries to the sums in `out`.
//
// A card subtracts by adding the complement, so there its carry means that nothing was borrowed.
// The compiler's own 128-bit division relies on that, when it follows a sub.cc with an addc.
static void adjust_sums(const PtxInstruction *instruction, const ExecSources *in,
                        ExecVector *restrict out)
{
    const bool subtracts = instruction->op == PTX_OP_SUB;
    const uint64_t *const last_terms = in->of[subtracts || instruction->op == PTX_OP_ADD ? 1 : 2];
    const uint32_t bits =
        ptx_type_bits(instruction->type) * (instruction->mode == PTX_MODE_WIDE ? 2 : 1);
    const uint64_t width = exec_low_bits(bits);
    FOR_EACH_LANE (lane, in->lanes) {
        const uint64_t y = subtracts ? ~last_terms[lane] : last_terms[lane];
        const uint64_t x = out->of[lane] - y - subtracts;
        const bool carry = instruction->flags & PTX_FLAG_CARRY_IN ? in->of[3][lane] & 1 : subtracts;
        const Wide sum = (Wide)(x & width) + (y & width) + carry;
        const int64_t exact = (int64_t)(int32_t)x + (int32_t)y + subtracts;
        out[0].of[lane] = instruction->flags & PTX_FLAG_SAT
                              ? (uint64_t)CLAMP(exact, INT32_MIN, INT32_MAX)
                              : (uint64_t)sum;
        if (instruction->flags & PTX_FLAG_CARRY_OUT)
            out[1].of[lane] = (uint64_t)(sum >> MIN(bits, 64)) & 1;
    }
}

// PTX leaves division by zero to the machine. A card gives all ones, and does not stop.
static uint64_t divide_long(const PtxInstruction *instruction, uint64_t a, uint64_t b)
{
    const bool wants_quotient = instruction->op == PTX_OP_DIV;
    if (b == 0)
        return UINT64_MAX;
    if (!ptx_type_is_signed(instruction->type))
        return wants_quotient ? a / b : a % b;
    if (b == UINT64_MAX)
        return wants_quotient ? -a : 0;
    return (uint64_t)(wants_quotient ? (int64_t)a / (int64_t)b : (int64_t)a % (int64_t)b);
}

// Vectors cannot divide integers. Up to 32 bits, a quotient of doubles has the right whole part.
static uint64_t divide_short(PtxOp op, PtxType type, uint64_t a, uint64_t b)
{
    const int64_t x = (int64_t)exec_extend(a, type);
    const int64_t y = (int64_t)exec_extend(b, type);
    const int64_t quotient = (int64_t)((double)x / (double)(y == 0 ? 1 : y));
    return y == 0 ? UINT64_MAX : (uint64_t)(op == PTX_OP_DIV ? quotient : x - quotient * y);
}

static int64_t part_of(uint64_t word, uint32_t index, uint32_t bits, PtxType type)
{
    const uint64_t part = word >> (index * bits) & exec_low_bits(bits);
    return ptx_type_is_signed(type) ? exec_sign_extend(part, bits) : (int64_t)part;
}

static uint64_t dot_product(const PtxInstruction *instruction, uint64_t a, uint64_t b, uint64_t sum)
{
    const uint32_t terms = instruction->op == PTX_OP_DP4A ? 4 : 2;
    const uint32_t first_byte = instruction->mode == PTX_MODE_HI ? 2 : 0;
    for (uint32_t i = 0; i < terms; i++)
        sum += (uint64_t)(part_of(a, i, 32 / terms, instruction->type) *
                          part_of(b, first_byte + i, 8, instruction->source_type));
    return sum;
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
static uint64_t video(const PtxInstruction *instruction, uint64_t a, uint64_t b, uint64_t c)
{
    // A comparison names no type for its result.
    const bool compares = instruction->third_type == PTX_TYPE_NONE;
    const PtxType a_type = compares ? instruction->type : instruction->source_type;
    const PtxType b_type = compares ? instruction->source_type : instruction->third_type;
    const uint32_t bits = 32 / instruction->elements;
    const bool is_signed = ptx_type_is_signed(instruction->type);
    const int64_t highest = (int64_t)exec_low_bits(bits - is_signed);
    const bool merges = instruction->second_mode != PTX_MODE_NONE;
    uint64_t result = merges ? exec_extend(c, instruction->type) : 0;
    for (uint32_t i = 0; i < instruction->elements; i++) {
        int64_t part =
            video_operation(instruction, part_of(a, i, bits, a_type), part_of(b, i, bits, b_type));
        if (instruction->flags & PTX_FLAG_SAT)
            part = CLAMP(part, is_signed ? -highest - 1 : 0, highest);
        if (instruction->flags & PTX_FLAG_RELU)
            part = MAX(part, 0);
        result = merges ? exec_merge(instruction->second_mode, PTX_TYPE_S64, result, (uint64_t)part)
                        : result | ((uint64_t)part & exec_low_bits(bits)) << (i * bits);
    }
    return result;
}

// Those that programs seldom use.
static void compute_by_lane(const PtxInstruction *instruction, const ExecSources *in,
                            ExecVector *restrict out)
{
    const PtxType type = instruction->type;
    switch (instruction->op) {
    case PTX_OP_MUL:
    case PTX_OP_MAD:
        WANTED_LANES((widen(a, type) * widen(b, type) >> 64) + c)
        break;
    case PTX_OP_MUL24:
    case PTX_OP_MAD24:
        WANTED_LANES(multiply_24(instruction, a, b) + c)
        break;
    case PTX_OP_SAD:
        WANTED_LANES(c + (exec_is_less(a, b, type) ? b - a : a - b))
        break;
    case PTX_OP_DIV:
    case PTX_OP_REM:
        WANTED_LANES(divide_long(instruction, a, b))
        break;
    case PTX_OP_VIDEO:
        WANTED_LANES(video(instruction, a, b, c))
        break;
    default:
        WANTED_LANES(dot_product(instruction, a, b, c))
    }
}

EXEC_OPERATION(adding, EVERY_LANE(a + b));
EXEC_OPERATION(subtracting, EVERY_LANE(a - b));
EXEC_OPERATION(negating, EVERY_LANE(-a));
EXEC_OPERATION(magnitude, EVERY_LANE(exec_is_less(a, 0, instruction->type) ? -a : a));
EXEC_OPERATION(least, EVERY_LANE(exec_merge(PTX_MODE_MIN, instruction->type, a, b)));
EXEC_OPERATION(greatest, EVERY_LANE(exec_merge(PTX_MODE_MAX, instruction->type, a, b)));
EXEC_OPERATION(quotient, EVERY_LANE(divide_short(PTX_OP_DIV, instruction->type, a, b)));
EXEC_OPERATION(left_over, EVERY_LANE(divide_short(PTX_OP_REM, instruction->type, a, b)));

// A mul is a mad whose third source is 0.
EXEC_OPERATION(low_product, EVERY_LANE((a * b) + c));
EXEC_OPERATION(wide_product, EVERY_LANE(short_product(a, b, instruction->type) + c));
EXEC_OPERATION(high_product, EVERY_LANE((short_product(a, b, instruction->type) >>
                                         (uint64_t)ptx_type_bits(instruction->type) % 64) +
                                        c));

static ExecOperation *choose_unadjusted(const PtxInstruction *instruction, ExecVectorSet set)
{
    const bool is_short = ptx_type_bits(instruction->type) < 64;
    switch (instruction->op) {
    case PTX_OP_ADD:
        return adding[set];
    case PTX_OP_SUB:
        return subtracting[set];
    case PTX_OP_MUL:
    case PTX_OP_MAD:
        if (instruction->mode == PTX_MODE_HI)
            return is_short ? high_product[set] : compute_by_lane;
        return instruction->mode == PTX_MODE_WIDE ? wide_product[set] : low_product[set];
    case PTX_OP_DIV:
        return is_short ? quotient[set] : compute_by_lane;
    case PTX_OP_REM:
        return is_short ? left_over[set] : compute_by_lane;
    case PTX_OP_ABS:
        return magnitude[set];
    case PTX_OP_NEG:
        return negating[set];
    case PTX_OP_MIN:
        return least[set];
    case PTX_OP_MAX:
        return greatest[set];
    case PTX_OP_MUL24:
    case PTX_OP_MAD24:
    case PTX_OP_SAD:
    case PTX_OP_DP4A:
    case PTX_OP_DP2A:
    case PTX_OP_VIDEO:
        return compute_by_lane;
    default:
        return exec_choose_bits(instruction, set);
    }
}

enum { SUM_ADJUSTMENTS = PTX_FLAG_SAT | PTX_FLAG_CARRY_IN | PTX_FLAG_CARRY_OUT };

static void compute_and_adjust(const PtxInstruction *instruction, const ExecSources *in,
                               ExecVector *restrict out)
{
    choose_unadjusted(instruction, EXEC_PORTABLE)(instruction, in, out);
    if (instruction->flags & SUM_ADJUSTMENTS)
        adjust_sums(instruction, in, out);
    if (instruction->flags & PTX_FLAG_RELU)
        EVERY_LANE(exec_merge(PTX_MODE_MAX, instruction->type, out->of[lane], 0))
}

ExecOperation *exec_choose_integer(const PtxInstruction *instruction, ExecVectorSet set)
{
    const bool is_adjusted =
        instruction->op != PTX_OP_VIDEO && (instruction->flags & (SUM_ADJUSTMENTS | PTX_FLAG_RELU));
    return is_adjusted ? compute_and_adjust : choose_unadjusted(instruction, set);
}
