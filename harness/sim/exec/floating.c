// Floating-point arithmetic in one lane.
//
// Halves and floats are worked out in double, in a way that lets them be rounded just once. The
// .approx instructions give the rounded true value, which is within the error that a card allows
// itself, but not always the same bits.
#include "sim/exec/number.h"

#include <fenv.h>
#include <float.h>
#include <math.h>

#define DOUBLE_NAN UINT64_C(0xfff8000000000000)
#define QUIET_BIT (UINT64_C(1) << 51)

// x + y, with the last bit set if it is inexact. Rounding that again to fewer bits is then right.
static double add_to_odd(double x, double y, PtxRounding rounding)
{
    const double sum = x + y;
    if (sum == 0 && rounding == PTX_ROUND_DOWN)
        return -(-x - y);
    const double from_y = sum - x;
    const double error = (x - (sum - from_y)) + (y - from_y);
    if (!isfinite(sum) || error == 0 || exec_double_bits(sum) % 2 == 1)
        return sum;
    return nextafter(sum, error > 0 ? INFINITY : -INFINITY);
}

// In the host's present rounding mode.
static double basic_operation(PtxOp op, double x, double y, double z)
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

static double narrow_operation(const PtxInstruction *instruction, double x, double y, double z)
{
    switch (instruction->op) {
    case PTX_OP_ADD:
        return add_to_odd(x, y, instruction->rounding);
    case PTX_OP_SUB:
        return add_to_odd(x, -y, instruction->rounding);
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

static double choose(const PtxInstruction *instruction, double x, double y)
{
    if (isunordered(x, y))
        return isnan(x) == ((instruction->flags & PTX_FLAG_KEEP_NAN) != 0) ? x : y;
    const bool is_less = x < y || (x == y && signbit(x));
    return is_less == (instruction->op == PTX_OP_MIN) ? x : y;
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

static uint64_t element(const PtxInstruction *instruction, PtxType type, const uint64_t *sources,
                        uint32_t shift)
{
    const bool flushes = instruction->flags & PTX_FLAG_FTZ;
    const double x = exec_float_value(sources[0] >> shift, type, flushes);
    const double y = exec_float_value(sources[1] >> shift, type, flushes);
    const double z = exec_float_value(sources[2] >> shift, type, flushes);
    const uint64_t magnitude = exec_low_bits(ptx_type_bits(type) - 1);
    switch (instruction->op) {
    case PTX_OP_TESTP:
        return has_class(instruction->mode, type, x);
    case PTX_OP_COPYSIGN:
        return (sources[0] & ~magnitude) | (sources[1] & magnitude);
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

uint64_t exec_floating(const PtxInstruction *instruction, const uint64_t *sources)
{
    const PtxType type = exec_element_type(instruction->type);
    const uint64_t low = element(instruction, type, sources, 0);
    return type == instruction->type ? low : element(instruction, type, sources, 16) << 16 | low;
}
