// Comparisons, and the instructions that act on one.
#include "sim/exec/number/rounding.h"

bool exec_order_holds(PtxMode mode, int order)
{
    switch (mode) {
    case PTX_MODE_EQ:
    case PTX_MODE_EQU:
        return order == 0;
    case PTX_MODE_NE:
    case PTX_MODE_NEU:
        return order != 0;
    case PTX_MODE_LT:
    case PTX_MODE_LTU:
    case PTX_MODE_LO:
        return order < 0;
    case PTX_MODE_LE:
    case PTX_MODE_LEU:
    case PTX_MODE_LS:
        return order <= 0;
    case PTX_MODE_GT:
    case PTX_MODE_GTU:
    case PTX_MODE_HI:
        return order > 0;
    case PTX_MODE_GE:
    case PTX_MODE_GEU:
    case PTX_MODE_HS:
        return order >= 0;
    default:
        return mode == PTX_MODE_NUM;
    }
}

#define INTEGER_COMPARISON(name, relation)                                                         \
    EXEC_OPERATION(name, EVERY_LANE(exec_order_key(a, instruction->source_type)                    \
                                        relation exec_order_key(b, instruction->source_type)))

INTEGER_COMPARISON(equal, ==);
INTEGER_COMPARISON(unequal, !=);
INTEGER_COMPARISON(less, <);
INTEGER_COMPARISON(at_most, <=);
INTEGER_COMPARISON(greater, >);
INTEGER_COMPARISON(at_least, >=);

static void constant_answer(const PtxInstruction *instruction, const ExecSources *in,
                            ExecVector *restrict out)
{
    EVERY_LANE(instruction->mode == PTX_MODE_NUM)
}

static ExecOperation *choose_for_integers(PtxMode mode, ExecVectorSet set)
{
    const bool if_less = exec_order_holds(mode, -1);
    const bool if_equal = exec_order_holds(mode, 0);
    const bool if_greater = exec_order_holds(mode, 1);
    if (if_less == if_equal && if_equal == if_greater)
        return constant_answer;
    if (if_less == if_greater)
        return if_equal ? equal[set] : unequal[set];
    if (if_less)
        return if_equal ? at_most[set] : less[set];
    return if_equal ? at_least[set] : greater[set];
}

EXEC_INLINE void compare_floats(PtxMode mode, PtxType type, bool flushes, uint32_t shift,
                                const ExecSources *in, ExecVector *restrict out)
{
    const uint64_t if_less = exec_order_holds(mode, -1);
    const uint64_t if_equal = exec_order_holds(mode, 0);
    const uint64_t if_greater = exec_order_holds(mode, 1);
    const uint64_t if_nan = (mode >= PTX_MODE_EQU && mode <= PTX_MODE_GEU) || mode == PTX_MODE_NAN;
    for (size_t lane = 0; lane < LANES; lane++) {
        const double x = exec_float_value(in->of[0][lane] >> shift, type, flushes);
        const double y = exec_float_value(in->of[1][lane] >> shift, type, flushes);
        out->of[lane] = x < y ? if_less : x > y ? if_greater : x == y ? if_equal : if_nan;
    }
}

EXEC_OPERATION(float_comparison,
               compare_floats(instruction->mode, PTX_TYPE_F32, false, 0, in, out));

// Compares the first two sources, or with a shift of 16 their upper halves.
static void compare(const PtxInstruction *instruction, PtxMode mode, uint32_t shift,
                    const ExecSources *in, ExecVector *restrict out)
{
    const PtxType type = exec_element_type(instruction->source_type);
    const bool flushes = instruction->flags & PTX_FLAG_FTZ;
    if (!ptx_type_is_float(type))
        choose_for_integers(mode, EXEC_PORTABLE)(instruction, in, out);
    else
        compare_floats(mode, type, flushes, shift, in, out);
}

// A pair of halves gives an answer for each; otherwise the second answer is the opposite.
static void give_both_answers(const PtxInstruction *instruction, const ExecSources *in,
                              ExecVector *restrict out)
{
    const bool is_pair = exec_element_type(instruction->source_type) != instruction->source_type;
    const bool negates = instruction->flags & PTX_FLAG_NEGATED;
    const PtxType type = exec_element_type(instruction->type);
    const uint64_t yes = ptx_type_is_float(type)
                             ? exec_round_integer(false, 1, type, PTX_ROUND_NEAREST)
                             : exec_low_bits(is_pair ? 16 : 32);
    ExecVector upper;
    if (is_pair)
        compare(instruction, instruction->mode, 16, in, &upper);
    FOR_EACH_LANE (lane, in->lanes) {
        uint64_t answers[] = {out->of[lane], is_pair ? upper.of[lane] : !out->of[lane]};
        for (size_t i = 0; i < 2 && instruction->second_mode != PTX_MODE_NONE; i++)
            answers[i] = exec_merge(instruction->second_mode, PTX_TYPE_B32, answers[i],
                                    (in->of[2][lane] & 1) ^ negates);
        if (instruction->op == PTX_OP_SET)
            answers[0] = answers[0] * yes | (is_pair ? answers[1] * yes << 16 : 0);
        out[0].of[lane] = answers[0];
        if (instruction->result_count > 1)
            out[1].of[lane] = answers[1];
    }
}

static bool has_one_plain_answer(const PtxInstruction *instruction)
{
    return instruction->op == PTX_OP_SETP && instruction->second_mode == PTX_MODE_NONE &&
           instruction->result_count <= 1;
}

static void any_comparison(const PtxInstruction *instruction, const ExecSources *in,
                           ExecVector *restrict out)
{
    static const ExecVector zeros;
    if (instruction->op == PTX_OP_SLCT) {
        compare(instruction, PTX_MODE_GE, 0, &(ExecSources){.of = {in->of[2], zeros.of, zeros.of}},
                out);
        EVERY_LANE(exec_select(out->of[lane], a, b))
        return;
    }
    compare(instruction, instruction->mode, 0, in, out);
    if (!has_one_plain_answer(instruction))
        give_both_answers(instruction, in, out);
}

ExecOperation *exec_choose_comparison(const PtxInstruction *instruction, ExecVectorSet set)
{
    if (!has_one_plain_answer(instruction))
        return any_comparison;
    if (!ptx_type_is_float(instruction->source_type))
        return choose_for_integers(instruction->mode, set);
    const bool is_plain = instruction->source_type == PTX_TYPE_F32 && exec_is_plain(instruction);
    return is_plain ? float_comparison[set] : any_comparison;
}
