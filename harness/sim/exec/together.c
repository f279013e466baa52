// The commonest arithmetic, as loops over all 32 lanes that the compiler can vectorise. Each gives
// what number.h defines for one lane.
#include "sim/exec/together.h"

#include "sim/exec/address.h"
#include "sim/exec/number.h"

#include <math.h>

typedef struct {
    const uint64_t *a;
    const uint64_t *b;
    const uint64_t *c;
} Sources;

// Sets every lane of `out` to an expression of that lane's a, b and c.
#define EVERY_LANE(expression)                                                                     \
    for (size_t lane = 0; lane < LANES; lane++) {                                                  \
        G_GNUC_UNUSED const uint64_t a = in.a[lane], b = in.b[lane], c = in.c[lane];               \
        out[lane] = (uint64_t)(expression);                                                        \
    }

static bool multiply_together(const PtxInstruction *instruction, Sources in, uint64_t *restrict out)
{
    const uint32_t bits = ptx_type_bits(instruction->type);
    // A mul's third source is 0.
    if (instruction->mode == PTX_MODE_LO && bits == 64)
        EVERY_LANE(a * b + c)
    else if (instruction->mode == PTX_MODE_LO ||
             (instruction->mode == PTX_MODE_WIDE && instruction->type == PTX_TYPE_U32))
        EVERY_LANE((a & UINT32_MAX) * (b & UINT32_MAX) + c)
    else if (instruction->mode == PTX_MODE_WIDE && instruction->type == PTX_TYPE_S32)
        EVERY_LANE((uint64_t)((int64_t)(int32_t)a * (int32_t)b) + c)
    else
        return false;
    return true;
}

static bool compare_together(const PtxInstruction *instruction, Sources in, uint64_t *restrict out)
{
    const uint32_t unused = 64 - ptx_type_bits(instruction->type);
    const uint64_t sign = (uint64_t)ptx_type_is_signed(instruction->type) << 63;
    const uint64_t if_less = exec_order_holds(instruction->mode, -1);
    const uint64_t if_equal = exec_order_holds(instruction->mode, 0);
    const uint64_t if_greater = exec_order_holds(instruction->mode, 1);
    if (instruction->second_mode != PTX_MODE_NONE)
        return false;
    if (unused == 0) {
        EVERY_LANE(((a ^ sign) < (b ^ sign) ? if_less : if_greater) * (a != b) +
                   if_equal * (a == b))
        return true;
    }
    // Narrower values have room above them, so the top bit of a difference gives their order.
    for (size_t lane = 0; lane < LANES; lane++) {
        const uint64_t a = (in.a[lane] << unused ^ sign) >> 1;
        const uint64_t b = (in.b[lane] << unused ^ sign) >> 1;
        const uint64_t less = (a - b) >> 63;
        const uint64_t greater = (b - a) >> 63;
        out[lane] = (less & if_less) | (greater & if_greater) | (~(less | greater) & if_equal);
    }
    return true;
}

static bool shift_together(const PtxInstruction *instruction, Sources in, uint64_t *restrict out)
{
    const uint32_t bits = ptx_type_bits(instruction->type);
    const uint32_t count = (uint32_t)in.b[0];
    const uint64_t width = exec_low_bits(bits);
    if (instruction->sources[1] >= 0 || count >= bits)
        return false;
    // Flipping the sign bit before a shift, and taking it off after, extends it.
    const uint64_t sign = (uint64_t)ptx_type_is_signed(instruction->type) << (bits - 1);
    if (instruction->op == PTX_OP_SHL)
        EVERY_LANE(a << count)
    else
        EVERY_LANE((((a & width) ^ sign) >> count) - (sign >> count))
    return true;
}

static bool convert_together(const PtxInstruction *instruction, Sources in, uint64_t *restrict out)
{
    const uint32_t from_bits = ptx_type_bits(instruction->source_type);
    const bool widens = from_bits < ptx_type_bits(instruction->type);
    const PtxType narrower = widens ? instruction->source_type : instruction->type;
    const uint64_t width = exec_low_bits(ptx_type_bits(narrower));
    const uint64_t sign = ptx_type_is_signed(narrower) ? width / 2 + 1 : 0;
    const uint64_t kept = ptx_type_is_signed(instruction->type)
                              ? UINT64_MAX
                              : exec_low_bits(ptx_type_bits(instruction->type));
    EVERY_LANE((((a & width) ^ sign) - sign) & kept)
    return true;
}

// Between a float and an integer of up to 32 bits, the ways that C's casts round.
static bool cast_together(const PtxInstruction *instruction, Sources in, uint64_t *restrict out)
{
    const bool makes_float = instruction->type == PTX_TYPE_F32;
    const PtxType integer = makes_float ? instruction->source_type : instruction->type;
    if (ptx_type_is_float(integer) || ptx_type_bits(integer) > 32 ||
        (instruction->flags & (PTX_FLAG_SAT | PTX_FLAG_RELU)) ||
        instruction->rounding != (makes_float ? PTX_ROUND_NEAREST : PTX_ROUND_ZERO) ||
        (!makes_float && instruction->source_type != PTX_TYPE_F32))
        return false;
    const uint64_t width = exec_low_bits(ptx_type_bits(integer));
    const uint64_t sign = ptx_type_is_signed(integer) ? width / 2 + 1 : 0;
    if (makes_float) {
        EVERY_LANE(exec_float_bits((float)(int64_t)(((a & width) ^ sign) - sign)))
        return true;
    }
    const double lowest = -(double)sign;
    const double highest = (double)(width - sign);
    for (size_t lane = 0; lane < LANES; lane++) {
        const double value = exec_as_float(in.a[lane]);
        out[lane] = isnan(value) ? 0 : (uint64_t)(int64_t)CLAMP(value, lowest, highest);
    }
    return true;
}

static bool integers_together(const PtxInstruction *instruction, Sources in, uint64_t *restrict out)
{
    switch (instruction->op) {
    case PTX_OP_ADD:
        EVERY_LANE(a + b)
        return true;
    case PTX_OP_SUB:
        EVERY_LANE(a - b)
        return true;
    case PTX_OP_AND:
        EVERY_LANE(a & b)
        return true;
    case PTX_OP_OR:
        EVERY_LANE(a | b)
        return true;
    case PTX_OP_XOR:
        EVERY_LANE(a ^ b)
        return true;
    case PTX_OP_NOT:
        EVERY_LANE(~a)
        return true;
    case PTX_OP_MIN:
    case PTX_OP_MAX:
        if (instruction->type == PTX_TYPE_S32)
            EVERY_LANE(((int32_t)a < (int32_t)b) == (instruction->op == PTX_OP_MIN) ? a : b)
        else if (instruction->type == PTX_TYPE_U32)
            EVERY_LANE(((uint32_t)a < (uint32_t)b) == (instruction->op == PTX_OP_MIN) ? a : b)
        return instruction->type == PTX_TYPE_S32 || instruction->type == PTX_TYPE_U32;
    case PTX_OP_MUL:
    case PTX_OP_MAD:
        return multiply_together(instruction, in, out);
    case PTX_OP_SHL:
    case PTX_OP_SHR:
        return shift_together(instruction, in, out);
    case PTX_OP_SETP:
        return compare_together(instruction, in, out);
    default:
        return false;
    }
}

// The bits of floats that are not NaN, made to sort as the floats do, with -0 just below 0.
static inline uint32_t sortable(uint32_t bits)
{
    return bits >> 31 ? ~bits : bits | 1U << 31;
}

static inline uint32_t choose_float(uint64_t first, uint64_t second, bool wants_least)
{
    const uint32_t a = exec_float_bits(exec_as_float(first));
    const uint32_t b = exec_float_bits(exec_as_float(second));
    const uint32_t chosen = (sortable(a) < sortable(b)) == wants_least ? a : b;
    const uint32_t unless_nan = b == INT32_MAX ? a : chosen;
    return a == INT32_MAX ? b : unless_nan;
}

static bool compare_floats_together(const PtxInstruction *instruction, Sources in,
                                    uint64_t *restrict out)
{
    const bool if_less = exec_order_holds(instruction->mode, -1);
    const bool if_equal = exec_order_holds(instruction->mode, 0);
    const bool if_greater = exec_order_holds(instruction->mode, 1);
    const bool if_unordered = exec_holds_for_nan(instruction->mode);
    for (size_t lane = 0; lane < LANES; lane++) {
        const float a = exec_as_float(in.a[lane]);
        const float b = exec_as_float(in.b[lane]);
        out[lane] = (uint64_t)(((a < b) & if_less) | ((a == b) & if_equal) |
                               ((a > b) & if_greater) | (isunordered(a, b) & if_unordered));
    }
    return instruction->second_mode == PTX_MODE_NONE;
}

static bool floats_together(const PtxInstruction *instruction, Sources in, uint64_t *restrict out)
{
    switch (instruction->op) {
    case PTX_OP_ADD:
        EVERY_LANE(exec_float_bits(exec_as_float(a) + exec_as_float(b)))
        return true;
    case PTX_OP_SUB:
        EVERY_LANE(exec_float_bits(exec_as_float(a) - exec_as_float(b)))
        return true;
    case PTX_OP_MUL:
        EVERY_LANE(exec_float_bits(exec_as_float(a) * exec_as_float(b)))
        return true;
    case PTX_OP_MAD:
        EVERY_LANE(exec_float_bits(fmaf(exec_as_float(a), exec_as_float(b), exec_as_float(c))))
        return true;
    case PTX_OP_DIV:
        EVERY_LANE(exec_float_bits(exec_as_float(a) / exec_as_float(b)))
        return true;
    case PTX_OP_MIN:
    case PTX_OP_MAX:
        EVERY_LANE(choose_float(a, b, instruction->op == PTX_OP_MIN))
        return true;
    case PTX_OP_SETP:
        return compare_floats_together(instruction, in, out);
    default:
        return false;
    }
}

static uint64_t window_shift(const PtxInstruction *instruction)
{
    uint64_t window = instruction->space == PTX_SPACE_SHARED ? EXEC_SHARED_WINDOW : 0;
    if (instruction->space == PTX_SPACE_LOCAL || instruction->space == PTX_SPACE_PARAM)
        window = EXEC_STACK_WINDOW;
    return instruction->flags & PTX_FLAG_TO_SPACE ? -window : window;
}

static bool is_in_space(const ExecRun *run, uint64_t address)
{
    PtxSpace space = exec_space_of(address);
    const ExecRegion *const region = exec_memory_find(run->device->memory, address);
    if (region)
        space = region->space;
    if (space == PTX_SPACE_LOCAL && (address - EXEC_STACK_WINDOW) >> PTX_STACK_SLOT_BITS == 0)
        space = PTX_SPACE_PARAM;
    return space == run->instruction->space;
}

bool exec_compute_together(const ExecRun *run, uint64_t *restrict out)
{
    const PtxInstruction *const instruction = run->instruction;
    const Sources in = {exec_source(run, 0), exec_source(run, 1), exec_source(run, 2)};
    switch (instruction->op) {
    case PTX_OP_MOV:
        EVERY_LANE(a)
        return true;
    case PTX_OP_SELP:
        EVERY_LANE(b ^ ((a ^ b) & -(c & 1)))
        return true;
    case PTX_OP_CVTA: {
        const uint64_t shift = window_shift(instruction);
        EVERY_LANE(a + shift)
        return true;
    }
    case PTX_OP_CVT:
        if (ptx_type_is_float(instruction->type) || ptx_type_is_float(instruction->source_type))
            return cast_together(instruction, in, out);
        return !(instruction->flags & PTX_FLAG_SAT) && convert_together(instruction, in, out);
    case PTX_OP_ISSPACEP:
        EVERY_LANE(is_in_space(run, a))
        return true;
    default:
        break;
    }
    if (instruction->result_count != 1 || (instruction->flags & ~(uint32_t)PTX_FLAG_ROUNDED) ||
        instruction->rounding != PTX_ROUND_NEAREST)
        return false;
    if (instruction->type == PTX_TYPE_F32)
        return floats_together(instruction, in, out);
    return !ptx_type_is_float(instruction->type) && integers_together(instruction, in, out);
}
