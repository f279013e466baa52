// Decodes one instruction: its guard, mnemonic and modifiers. Whatever passes here is safe to run.
#include "sim/ptx/decoder.h"
#include "sim/ptx/vocabulary.h"

#include <string.h>

PtxInstruction ptx_blank_instruction(PtxOp op, PtxType type)
{
    PtxInstruction instruction = {
        .op = op, .type = type, .source_type = type, .elements = 1, .guard = PTX_OPERAND_ZERO};
    for (size_t i = 0; i < PTX_MAX_SOURCES; i++)
        instruction.sources[i] = PTX_OPERAND_ZERO;
    return instruction;
}

void ptx_emit(PtxDecoder *decoder, const PtxInstruction *instruction)
{
    GArray *const instructions = decoder->body->instructions;
    decoder->program->instructions_decoded++;
    g_array_append_vals(instructions, instruction, 1);
    g_array_index(instructions, PtxInstruction, instructions->len - 1).line = decoder->line;
}

void ptx_refuse(PtxDecoder *decoder, PtxInstruction *instruction, char *complaint)
{
    PtxInstruction refusal = ptx_blank_instruction(PTX_OP_UNSUPPORTED, PTX_TYPE_NONE);
    refusal.guard = instruction->guard;
    refusal.guard_is_negated = instruction->guard_is_negated;
    refusal.line = instruction->line;
    refusal.target = decoder->body->complaints->len;
    g_ptr_array_add(decoder->body->complaints, complaint);
    *instruction = refusal;
}

// Takes the longest name in the table, which may run on into what look like modifiers.
static const PtxMnemonic *read_mnemonic(PtxDecoder *decoder)
{
    enum { MOST_WORDS = 4 };
    PtxLexer ahead = decoder->lexer;
    PtxToken name = ahead.token;
    const PtxMnemonic *longest = NULL;
    for (int words = 0; words < MOST_WORDS; words++) {
        const PtxToken word = ptx_lexer_next(&ahead);
        name.length = (size_t)(word.text + word.length - name.text);
        const PtxMnemonic *const mnemonic = ptx_find_mnemonic(decoder->program->words, &name);
        if (mnemonic) {
            longest = mnemonic;
            decoder->lexer = ahead;
        }
        if (ahead.token.kind != PTX_TOKEN_DIRECTIVE)
            break;
    }
    return longest;
}

static bool apply_type(PtxInstruction *instruction, PtxType type)
{
    PtxType *const slots[] = {&instruction->type, &instruction->source_type,
                              &instruction->third_type};
    for (size_t i = 0; i < G_N_ELEMENTS(slots); i++) {
        if (*slots[i] == PTX_TYPE_NONE) {
            *slots[i] = type;
            return true;
        }
    }
    return false;
}

// `max.s16x2` is `vmax2.s32.s32.s32` by a newer name, and so on.
static bool apply_halves(PtxInstruction *instruction, PtxType type)
{
    const PtxOp op = instruction->op;
    if ((op != PTX_OP_ADD && op != PTX_OP_MIN && op != PTX_OP_MAX) || instruction->type)
        return false;
    instruction->mode = op == PTX_OP_ADD   ? PTX_MODE_ADD
                        : op == PTX_OP_MIN ? PTX_MODE_MIN
                                           : PTX_MODE_MAX;
    instruction->op = PTX_OP_VIDEO;
    instruction->elements = 2;
    instruction->type = instruction->source_type = instruction->third_type = type;
    return true;
}

static bool apply_modifier(PtxInstruction *instruction, const PtxMnemonic *mnemonic,
                           const PtxModifier *modifier)
{
    const uint32_t value = modifier->value;
    switch (modifier->kind) {
    case PTX_MODIFIER_TYPE:
        return (mnemonic->types >> value & 1) && apply_type(instruction, (PtxType)value);
    case PTX_MODIFIER_MODE:
        if (instruction->second_mode != PTX_MODE_NONE)
            return false;
        *(instruction->mode ? &instruction->second_mode : &instruction->mode) = (PtxMode)value;
        return mnemonic->modes >> value & 1;
    case PTX_MODIFIER_ROUNDING:
    case PTX_MODIFIER_INTEGER_ROUNDING:
        instruction->rounding = (PtxRounding)value;
        instruction->flags |=
            modifier->kind == PTX_MODIFIER_ROUNDING ? PTX_FLAG_ROUNDED : PTX_FLAG_TO_INTEGER;
        return true;
    case PTX_MODIFIER_SPACE:
    case PTX_MODIFIER_CLUSTER_SPACE:
        instruction->flags |= modifier->kind == PTX_MODIFIER_SPACE ? 0 : PTX_FLAG_CLUSTER;
        instruction->space = (PtxSpace)value;
        return true;
    case PTX_MODIFIER_ORDER:
        instruction->order = (PtxOrder)value;
        return true;
    case PTX_MODIFIER_SCOPE:
        instruction->scope = (PtxScope)value;
        return true;
    case PTX_MODIFIER_VECTOR:
        instruction->elements = (uint8_t)value;
        return instruction->op == PTX_OP_ATOM ||
               (value <= PTX_MAX_RESULTS &&
                (instruction->op == PTX_OP_LD || instruction->op == PTX_OP_ST));
    case PTX_MODIFIER_HALVES:
        return apply_halves(instruction, (PtxType)value);
    case PTX_MODIFIER_FLAG:
        instruction->flags |= value;
        return true;
    }
    return false;
}

static PtxOrder usual_order(PtxOp op)
{
    switch (op) {
    case PTX_OP_ATOM:
        return PTX_ORDER_RELAXED;
    case PTX_OP_FENCE:
        return PTX_ORDER_ACQUIRE_RELEASE;
    case PTX_OP_CP_ARRIVE:
    case PTX_OP_MBARRIER_ARRIVE:
    case PTX_OP_CLUSTER_ARRIVE:
        return PTX_ORDER_RELEASE;
    case PTX_OP_MBARRIER_WAIT:
    case PTX_OP_CLUSTER_WAIT:
        return PTX_ORDER_ACQUIRE;
    default:
        return PTX_ORDER_WEAK;
    }
}

static bool read_modifiers(PtxDecoder *decoder, PtxInstruction *instruction,
                           const PtxMnemonic *mnemonic)
{
    instruction->op = mnemonic->op;
    instruction->mode = mnemonic->implied_mode;
    instruction->elements = mnemonic->implied_elements;
    instruction->scope = PTX_SCOPE_DEVICE;
    instruction->order = usual_order(mnemonic->op);
    if (!mnemonic->operands)
        return true;

    while (decoder->lexer.token.kind == PTX_TOKEN_DIRECTIVE) {
        const PtxToken token = ptx_lexer_next(&decoder->lexer);
        const PtxModifier *const modifier = ptx_find_modifier(decoder->program->words, &token);
        if (!modifier || !apply_modifier(instruction, mnemonic, modifier))
            return false;
    }
    if (instruction->source_type == PTX_TYPE_NONE)
        instruction->source_type = instruction->type;
    const bool has_its_mode = instruction->mode != PTX_MODE_NONE || (mnemonic->modes & 1);
    const bool is_allowed = (mnemonic->types >> instruction->type & 1) && has_its_mode &&
                            (instruction->flags & ~(mnemonic->flags | PTX_FLAG_CLUSTER)) == 0;
    instruction->flags |= mnemonic->implied_flags;
    return is_allowed;
}

static void connect_carry(PtxDecoder *decoder, PtxInstruction *instruction)
{
    if (decoder->carry == PTX_OPERAND_SINK)
        decoder->carry = ptx_new_register(decoder);
    if (instruction->flags & PTX_FLAG_CARRY_OUT)
        instruction->results[instruction->result_count++] = decoder->carry;
    if (instruction->flags & PTX_FLAG_CARRY_IN) {
        instruction->sources[3] = decoder->carry;
        instruction->source_count = 4;
    }
}

// In place of the bytes to read, a cp.async may have a predicate that says to read none.
static bool settle_copy(PtxDecoder *decoder, PtxInstruction *instruction)
{
    if (g_hash_table_contains(decoder->predicates, GINT_TO_POINTER(instruction->sources[3]))) {
        PtxInstruction choice = ptx_blank_instruction(PTX_OP_SELP, PTX_TYPE_U32);
        choice.sources[1] = instruction->sources[2];
        choice.sources[2] = instruction->sources[3];
        choice.source_count = 3;
        choice.results[choice.result_count++] = instruction->sources[3] = ptx_new_register(decoder);
        ptx_emit(decoder, &choice);
    }
    return instruction->sources[2] < 0 && !(instruction->flags & PTX_FLAG_IN_FRAME);
}

static bool is_known_conversion(const PtxInstruction *instruction)
{
    const PtxType source = instruction->source_type;
    if (instruction->type == PTX_TYPE_TF32)
        return source == PTX_TYPE_F32;
    if (instruction->type > PTX_TYPE_TF32)
        return source == PTX_TYPE_F32 || source == PTX_TYPE_F16X2;
    return source < PTX_TYPE_TF32 ||
           (source > PTX_TYPE_TF32 && instruction->type == PTX_TYPE_F16X2);
}

// Checks what the tables cannot express, and puts operands where the interpreter expects them.
static bool settle(PtxDecoder *decoder, PtxInstruction *instruction)
{
    const uint32_t bits = ptx_type_bits(instruction->type);
    const bool is_float = ptx_type_is_float(instruction->type);
    if (instruction->rounding == PTX_ROUND_TIES_AWAY && instruction->type != PTX_TYPE_TF32)
        return false;
    if (instruction->flags & (PTX_FLAG_CARRY_IN | PTX_FLAG_CARRY_OUT)) {
        connect_carry(decoder, instruction);
        return !is_float && instruction->mode != PTX_MODE_WIDE;
    }
    switch (instruction->op) {
    case PTX_OP_MUL:
    case PTX_OP_MAD:
        return is_float == (instruction->mode == PTX_MODE_NONE) &&
               (instruction->mode != PTX_MODE_WIDE || bits < 64);
    case PTX_OP_PACK:
    case PTX_OP_UNPACK:
        instruction->elements = MAX(instruction->result_count, instruction->source_count);
        return MIN(instruction->result_count, instruction->source_count) == 1 &&
               bits % (8U * instruction->elements) == 0;
    case PTX_OP_LD:
    case PTX_OP_ST:
        // CUDA 12's CUB passes flags between blocks this way, and on a card it works as .relaxed.
        if ((instruction->flags & PTX_FLAG_UNCACHED) && instruction->order == PTX_ORDER_WEAK)
            instruction->order = PTX_ORDER_RELAXED;
        return true;
    case PTX_OP_CVTA:
    case PTX_OP_ISSPACEP:
        return instruction->space != PTX_SPACE_GENERIC;
    case PTX_OP_ATOM:
        return !is_float || instruction->mode == PTX_MODE_ADD;
    case PTX_OP_CP_ASYNC:
        return settle_copy(decoder, instruction);
    case PTX_OP_CVT:
        return is_known_conversion(instruction);
    case PTX_OP_MBARRIER_ARRIVE:
        if (instruction->source_count == 1)
            instruction->sources[instruction->source_count++] = ptx_constant(decoder, 1);
        return true;
    case PTX_OP_BARRIER:
        if (instruction->result_count == 1 && instruction->source_count == 2) {
            instruction->sources[2] = instruction->sources[1];
            instruction->sources[1] = PTX_OPERAND_ZERO;
            instruction->source_count = 3;
        }
        return true;
    default:
        return true;
    }
}

// An indexed branch becomes a comparison and a branch for each of its labels.
static bool read_indexed_branch(PtxDecoder *decoder, const PtxInstruction *instruction)
{
    if (instruction->guard >= 0 || !ptx_lexer_accept(&decoder->lexer, ","))
        return false;
    const PtxToken token = ptx_lexer_next(&decoder->lexer);
    const PtxName *const list = ptx_scope_find(decoder, &token);
    if (!list || list->kind != PTX_NAME_BRANCH_TARGETS)
        return false;

    PtxInstruction test = ptx_blank_instruction(PTX_OP_SETP, PTX_TYPE_U32);
    PtxInstruction branch = ptx_blank_instruction(PTX_OP_BRA, PTX_TYPE_NONE);
    test.mode = PTX_MODE_EQ;
    test.results[test.result_count++] = branch.guard = ptx_new_register(decoder);
    test.sources[0] = instruction->sources[0];
    test.source_count = 2;
    PtxLexer labels = list->targets;
    uint64_t index = 0;
    do {
        const PtxToken label = ptx_lexer_next(&labels);
        test.sources[1] = ptx_constant(decoder, index++);
        ptx_emit(decoder, &test);
        ptx_scope_add_jump(decoder, &label);
        ptx_emit(decoder, &branch);
    } while (ptx_lexer_accept(&labels, ",") &&
             decoder->program->instructions_decoded < PTX_MAX_INSTRUCTIONS);
    return true;
}

static bool read_all_operands(PtxDecoder *decoder, PtxInstruction *instruction,
                              const PtxMnemonic *mnemonic)
{
    if (instruction->op == PTX_OP_CALL)
        return ptx_read_call(decoder, instruction);
    if (!mnemonic->operands)
        return ptx_is_aligned(instruction) ? ptx_read_matrix_instruction(decoder, instruction)
                                           : ptx_read_bulk_instruction(decoder, instruction);
    if (instruction->op == PTX_OP_ATOM && instruction->elements > 1)
        return ptx_read_vector_atomic(decoder, instruction, mnemonic->operands[0] == 'd');
    const bool is_tally = instruction->op == PTX_OP_BARRIER && instruction->mode != PTX_MODE_NONE;
    if (!ptx_read_operands(decoder, instruction, is_tally ? "dss?s" : mnemonic->operands))
        return false;
    if (instruction->op != PTX_OP_BRA)
        return settle(decoder, instruction);
    if (instruction->source_count == 1) {
        instruction->op = PTX_OP_TRAP; // for an index past the list
        return read_indexed_branch(decoder, instruction);
    }
    if (decoder->lexer.token.kind != PTX_TOKEN_NAME)
        return false;
    const PtxToken label = ptx_lexer_next(&decoder->lexer);
    if (ptx_token_is(&decoder->lexer.token, ";"))
        ptx_scope_add_jump(decoder, &label);
    return true;
}

// guard = ("@" "!"? register)?
static bool read_guard(PtxDecoder *decoder, PtxInstruction *instruction)
{
    if (!ptx_lexer_accept(&decoder->lexer, "@"))
        return true;
    instruction->guard_is_negated = ptx_lexer_accept(&decoder->lexer, "!");
    const PtxToken token = ptx_lexer_next(&decoder->lexer);
    return ptx_scope_find_register(decoder, &token, &instruction->guard);
}

// instruction = guard mnemonic modifier* operands ";"
void ptx_read_instruction(PtxDecoder *decoder)
{
    PtxInstruction instruction = ptx_blank_instruction(PTX_OP_NOTHING, PTX_TYPE_NONE);
    const bool has_good_guard = read_guard(decoder, &instruction);
    const PtxLexer start = decoder->lexer;
    const PtxMnemonic *const mnemonic = read_mnemonic(decoder);
    const bool is_known = mnemonic && read_modifiers(decoder, &instruction, mnemonic);
    if (!has_good_guard || !is_known || !read_all_operands(decoder, &instruction, mnemonic) ||
        !ptx_lexer_accept(&decoder->lexer, ";")) {
        // If the name is known, it is the operands that need showing.
        const char *const text = start.token.text;
        g_autofree char *quote =
            ptx_quote(text, strcspn(text, is_known && mnemonic->operands ? ";" : "; \t\n"));
        ptx_refuse(decoder, &instruction, g_strdup_printf("the instruction `%s`", quote));
        decoder->lexer = start;
        ptx_lexer_skip_statement(&decoder->lexer);
    }
    ptx_emit(decoder, &instruction);
}
