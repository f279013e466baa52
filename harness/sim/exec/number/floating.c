// Floating-point arithmetic.
//
// Halves and floats are worked out in double, in a way that lets them be rounded just once. The
// .approx instructions give the rounded true value, which is within the error that a card allows
// itself, but not always the same bits.
#include "sim/exec/number/rounding.h"

#include <fenv.h>
#include <float.h>

#define DOUBLE_NAN UINT64_C(0xfff8000000000000)
#define QUIET_BIT (UINT64_C(1) << 51)

// x + y, with the last bit set if it is inexact. Rounding that again to fewer bits is then right.
EXEC_INLINE double add_to_odd(double x, double y, PtxRounding rounding)
{
    const double sum = x + y;
    if (sum == 0 && rounding == PTX_ROUND_DOWN)
        return -(-x - y);
    const double from_y = sum - x;
    const uint64_t error = exec_double_bits((x - (sum - from_y)) + (y - from_y));
    // With no branches, for the vectors' sake. The error is NaN if the sum is not finite.
    const uint64_t size = error & INT64_MAX;
    const uint64_t is_inexact = (-size & (size - exec_double_bits(INFINITY))) >> 63;
    const uint64_t bits = exec_double_bits(sum);
    const uint64_t is_too_far = is_inexact & (bits ^ error) >> 63;
    return exec_as_double((bits - is_too_far) | is_inexact);
}

// A double has over twice a float's bits, so a sum of two may be rounded to the nearest twice.
EXEC_INLINE double add(double x, double y, PtxRounding rounding)
{
    return rounding == PTX_ROUND_NEAREST ? x + y : add_to_odd(x, y, rounding);
}

// In the host's present rounding mode.
EXEC_INLINE double basic_operation(PtxOp op, double x, double y, double z)
{
    switch (op) {
    case PTX_OP_ADD:
        return x + y;
    case PTX_OP_SUB:
        return x - y;
    case PTX_OP_MUL:
        return x * y;
    case PTX_OP_MAD:
        return fma(x, y, z);
    case PTX_OP_DIV:
        return x / y;
    case PTX_OP_RCP:
        return 1 / x;
    case PTX_OP_SQRT:
        return sqrt(x);
    case PTX_OP_RSQRT:
        return 1 / sqrt(x);
    case PTX_OP_SIN:
        return sin(x);
    case PTX_OP_COS:
        return cos(x);
    case PTX_OP_LG2:
        return log2(x);
    case PTX_OP_EX2:
        return exp2(x);
    default:
        return tanh(x);
    }
}

EXEC_INLINE double narrow_operation(const PtxInstruction *instruction, double x, double y, double z)
{
    switch (instruction->op) {
    case PTX_OP_ADD:
        return add(x, y, instruction->rounding);
    case PTX_OP_SUB:
        return add(x, -y, instruction->rounding);
    case PTX_OP_MAD:
        return add_to_odd(x * y, z, instruction->rounding);
    case PTX_OP_DIV:
        // The quick division multiplies by a reciprocal, which for a huge divisor is flushed.
        if ((instruction->flags & PTX_FLAG_APPROX) && fabs(y) > 0x1p126)
            return x * copysign(0, y);
        return x / y;
    default:
        return basic_operation(instruction->op, x, y, z);
    }
}

static double directed_operation(const PtxInstruction *instruction, double x, double y, double z)
{
    static const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
    // Volatile, so that the compiler keeps the arithmetic between the changes of mode.
    const volatile double operands[] = {x, y, z};
    fesetround(modes[instruction->rounding]);
    const volatile double result =
        basic_operation(instruction->op, operands[0], operands[1], operands[2]);
    fesetround(FE_TONEAREST);
    return result;
}

static double double_operation(const PtxInstruction *instruction, double x, double y, double z)
{
    // These estimates read and write only the upper word.
    const uint64_t upper = ~(uint64_t)UINT32_MAX;
    const bool is_rough =
        (instruction->flags & PTX_FLAG_APPROX) && (instruction->flags & PTX_FLAG_FTZ);
    if (is_rough)
        x = exec_as_double(exec_double_bits(x) & upper);
    const double result = instruction->rounding == PTX_ROUND_NEAREST
                              ? basic_operation(instruction->op, x, y, z)
                              : directed_operation(instruction, x, y, z);
    if (!isnan(result))
        return is_rough ? exec_as_double(exec_double_bits(result) & upper) : result;
    // Hosts differ in which NaN they give, so it is chosen here.
    const double operands[] = {y, z, x};
    for (size_t i = 0; i < 3; i++)
        if (isnan(operands[i]))
            return exec_as_double(exec_double_bits(operands[i]) | QUIET_BIT);
    return exec_as_double(DOUBLE_NAN);
}

EXEC_INLINE double choose(const PtxInstruction *instruction, double x, double y)
{
    const bool wants_least = instruction->op == PTX_OP_MIN;
    const bool keeps_nan = instruction->flags & PTX_FLAG_KEEP_NAN;
    // Of two zeros, the negative one is the less.
    const double x_rank = x == y ? copysign(1, x) : x;
    const double y_rank = x == y ? 0 : y;
    const double chosen = (wants_least ? x_rank < y_rank : x_rank > y_rank) ? x : y;
    const double if_unordered = (bool)isnan(x) == keeps_nan ? x : y;
    return isunordered(x, y) ? if_unordered : chosen;
}

static bool has_class(PtxMode mode, PtxType type, double x)
{
    const double smallest_normal = type == PTX_TYPE_F64 ? DBL_MIN : FLT_MIN;
    const bool is_subnormal = x != 0 && fabs(x) < smallest_normal;
    switch (mode) {
    case PTX_MODE_FINITE:
        return isfinite(x);
    case PTX_MODE_INFINITE:
        return isinf(x);
    case PTX_MODE_NUMBER:
        return !isnan(x);
    case PTX_MODE_NOT_A_NUMBER:
        return isnan(x);
    case PTX_MODE_NORMAL:
        return isfinite(x) && !is_subnormal;
    default:
        return is_subnormal;
    }
}

EXEC_INLINE uint64_t element(const PtxInstruction *instruction, PtxType type, uint64_t a,
                             uint64_t b, uint64_t c)
{
    const bool flushes = instruction->flags & PTX_FLAG_FTZ;
    const double x = exec_float_value(a, type, flushes);
    const double y = exec_float_value(b, type, flushes);
    const double z = exec_float_value(c, type, flushes);
    const uint64_t magnitude = exec_low_bits(ptx_type_bits(type) - 1);
    switch (instruction->op) {
    case PTX_OP_TESTP:
        return has_class(instruction->mode, type, x);
    case PTX_OP_COPYSIGN:
        return (a & ~magnitude) | (b & magnitude);
    case PTX_OP_ABS:
        return exec_float_result(instruction, type, fabs(x));
    case PTX_OP_NEG:
        return exec_float_result(instruction, type, -x);
    case PTX_OP_MIN:
    case PTX_OP_MAX:
        return exec_float_result(instruction, type, choose(instruction, x, y));
    default:
        return exec_float_result(instruction, type,
                                 type == PTX_TYPE_F64 ? double_operation(instruction, x, y, z)
                                                      : narrow_operation(instruction, x, y, z));
    }
}

uint64_t exec_floating_lane(const PtxInstruction *instruction, uint64_t a, uint64_t b, uint64_t c)
{
    const PtxType type = exec_element_type(instruction->type);
    const uint64_t low = element(instruction, type, a, b, c);
    return type == instruction->type
               ? low
               : element(instruction, type, a >> 16, b >> 16, c >> 16) << 16 | low;
}

__attribute__((noinline)) static void
compute_by_lane(const PtxInstruction *instruction, const ExecSources *in,
                ExecVector *restrict out){WANTED_LANES(exec_floating_lane(instruction, a, b, c))}

EXEC_INLINE void plain_floats(PtxOp op, const ExecSources *in, ExecVector *restrict out)
{
    const PtxInstruction form = {.op = op};
    EVERY_LANE(element(&form, PTX_TYPE_F32, a, b, c))
}

// Without the processor's own instruction, the C library's fmaf is slower than the way by doubles.
EXEC_INLINE void fuse_floats(ExecVectorSet set, const ExecSources *in, ExecVector *restrict out)
{
    if (set == EXEC_PORTABLE)
        plain_floats(PTX_OP_MAD, in, out);
    else
        EVERY_LANE(exec_float_bits(fmaf(exec_as_float(a), exec_as_float(b), exec_as_float(c))))
}

// The processor's answers stand unless one is a NaN, whose bits differ from host to host.
EXEC_INLINE void plain_doubles(PtxOp op, const PtxInstruction *instruction, const ExecSources *in,
                               ExecVector *restrict out)
{
    EVERY_LANE(exec_double_bits(
        basic_operation(op, exec_as_double(a), exec_as_double(b), exec_as_double(c))))
    uint64_t past_infinity = 0;
    for (uint64_t lane = 0; lane < LANES; lane++)
        past_infinity |= exec_double_bits(INFINITY) - (out->of[lane] & INT64_MAX);
    if (past_infinity >> 63)
        compute_by_lane(instruction, in, out);
}

EXEC_OPERATION(float_sum, plain_floats(PTX_OP_ADD, in, out));
EXEC_OPERATION(float_difference, plain_floats(PTX_OP_SUB, in, out));
EXEC_OPERATION(float_product, plain_floats(PTX_OP_MUL, in, out));
EXEC_OPERATION(float_fused, fuse_floats(set, in, out));
EXEC_OPERATION(float_quotient, plain_floats(PTX_OP_DIV, in, out));
EXEC_OPERATION(float_reciprocal, plain_floats(PTX_OP_RCP, in, out));
EXEC_OPERATION(float_root, plain_floats(PTX_OP_SQRT, in, out));
EXEC_OPERATION(float_magnitude, plain_floats(PTX_OP_ABS, in, out));
EXEC_OPERATION(float_negation, plain_floats(PTX_OP_NEG, in, out));
EXEC_OPERATION(float_least, plain_floats(PTX_OP_MIN, in, out));
EXEC_OPERATION(float_greatest, plain_floats(PTX_OP_MAX, in, out));
EXEC_OPERATION(double_sum, plain_doubles(PTX_OP_ADD, instruction, in, out));
EXEC_OPERATION(double_difference, plain_doubles(PTX_OP_SUB, instruction, in, out));
EXEC_OPERATION(double_product, plain_doubles(PTX_OP_MUL, instruction, in, out));
EXEC_OPERATION(double_fused, plain_doubles(PTX_OP_MAD, instruction, in, out));

ExecOperation *exec_choose_floating(const PtxInstruction *instruction, ExecVectorSet set)
{
    static ExecOperation *const *const for_floats[PTX_OP_LAST_ARITHMETIC + 1] = {
        [PTX_OP_ADD] = float_sum,      [PTX_OP_SUB] = float_difference,
        [PTX_OP_MUL] = float_product,  [PTX_OP_MAD] = float_fused,
        [PTX_OP_DIV] = float_quotient, [PTX_OP_RCP] = float_reciprocal,
        [PTX_OP_SQRT] = float_root,    [PTX_OP_ABS] = float_magnitude,
        [PTX_OP_NEG] = float_negation, [PTX_OP_MIN] = float_least,
        [PTX_OP_MAX] = float_greatest};
    static ExecOperation *const *const for_doubles[PTX_OP_LAST_ARITHMETIC + 1] = {
        [PTX_OP_ADD] = double_sum,
        [PTX_OP_SUB] = double_difference,
        [PTX_OP_MUL] = double_product,
        [PTX_OP_MAD] = double_fused};
    ExecOperation *const *versions = NULL;
    if (instruction->type == PTX_TYPE_F32)
        versions = for_floats[instruction->op];
    else if (instruction->type == PTX_TYPE_F64)
        versions = for_doubles[instruction->op];
    return versions && exec_is_plain(instruction) ? versions[set] : compute_by_lane;
}
