// Decodes the instructions that work on a warp's fragments of matrices.
#include "sim/ptx/decoder.h"
#include "sim/ptx/vocabulary.h"

#include <string.h>

// What the modifiers say, in whatever order they come.
typedef struct {
    uint32_t m, n, k;
    PtxType types[4];
    uint32_t type_count;
    bool by_columns[2];
    uint32_t layout_count;
    char role;       // of a wmma fragment: 'a' to 'd'
    uint32_t tiles;  // .x1, .x2 or .x4
    bool transposes; // .trans
} Words;

static uint32_t read_side(const char **text, char letter)
{
    if (**text != letter)
        return 0;
    char *end;
    const uint64_t side = g_ascii_strtoull(*text + 1, &end, 10);
    *text = end;
    return (uint32_t)MIN(side, UINT16_MAX);
}

static bool read_shape(const PtxToken *token, Words *words)
{
    const char *text = token->text + 1;
    words->m = read_side(&text, 'm');
    words->n = read_side(&text, 'n');
    words->k = read_side(&text, 'k');
    return text == token->text + token->length;
}

static bool read_word(PtxDecoder *decoder, PtxInstruction *instruction, Words *words)
{
    const PtxToken token = ptx_lexer_next(&decoder->lexer);
    const PtxModifier *const modifier = ptx_find_modifier(decoder->program->words, &token);
    if (modifier && modifier->kind == PTX_MODIFIER_TYPE && words->type_count < 4)
        words->types[words->type_count++] = (PtxType)modifier->value;
    else if (modifier && modifier->kind == PTX_MODIFIER_SPACE)
        instruction->space = (PtxSpace)modifier->value;
    else if ((ptx_token_is(&token, ".row") || ptx_token_is(&token, ".col")) &&
             words->layout_count < 2)
        words->by_columns[words->layout_count++] = token.text[1] == 'c';
    else if (token.length == 2 && strchr("abcd", token.text[1]))
        words->role = token.text[1];
    else if (token.length == 3 && token.text[1] == 'x' && strchr("124", token.text[2]))
        words->tiles = (uint32_t)(token.text[2] - '0');
    else if (ptx_token_is(&token, ".trans"))
        words->transposes = true;
    else if (ptx_token_is(&token, ".satfinite"))
        instruction->flags |= PTX_FLAG_FINITE;
    else if (!ptx_token_is(&token, ".sync") && !ptx_token_is(&token, ".aligned"))
        return read_shape(&token, words);
    return true;
}

static bool is_factor_type(PtxType type)
{
    return type == PTX_TYPE_F16 || type == PTX_TYPE_BF16 || type == PTX_TYPE_TF32 ||
           type == PTX_TYPE_E4M3 || type == PTX_TYPE_E5M2 || type == PTX_TYPE_S8 ||
           type == PTX_TYPE_U8;
}

// These two give a fragment of no registers if there is no such fragment.
static PtxFragment factor(PtxType type, uint32_t lines, uint32_t k, uint32_t band)
{
    const uint32_t bits = k * ptx_type_bits(type);
    PtxFragment fragment = {type, lines, k, 32 / ptx_type_bits(type), band, 0};
    if (is_factor_type(type) && (bits == 128 || bits == 256))
        fragment.registers = ptx_fragment_distinct_registers(&fragment);
    return fragment;
}

static PtxFragment sum(PtxType type, uint32_t lines, uint32_t length)
{
    PtxFragment fragment = {type, lines, length, 2, lines > PTX_TILE_LINES ? 2 : 1, 0};
    if (type == PTX_TYPE_F16 || type == PTX_TYPE_F32 || type == PTX_TYPE_S32)
        fragment.registers = ptx_fragment_distinct_registers(&fragment);
    return fragment;
}

// The types are those of d, a, b and c.
static PtxMatrixForm product_of(const PtxType types[4], uint32_t m, uint32_t n, uint32_t k)
{
    // A card has no product of 8 rows and 32 columns, so it turns that one round.
    const bool is_swapped = m == 8 && n == 32;
    const uint32_t lines = is_swapped ? n : m;
    const uint32_t length = is_swapped ? m : n;
    return (PtxMatrixForm){.a = factor(types[1], m, k, m > PTX_TILE_LINES ? 2 : 1),
                           .b = factor(types[2], n, k, is_swapped ? 2 : 1),
                           .c = sum(types[3], lines, length),
                           .d = sum(types[0], lines, length),
                           .is_swapped = is_swapped};
}

static bool is_wmma_shape(const Words *words)
{
    return words->m * words->n == 256 && words->m >= 8 && words->n >= 8;
}

static PtxMatrixForm wmma_product(const PtxType types[4], const Words *words)
{
    enum { REGISTERS_OF_HALVES = 8 };
    PtxMatrixForm form = product_of(types, words->m, words->n, words->k);
    if (form.a.type == PTX_TYPE_F16 && form.a.registers > 0)
        form.a.registers = REGISTERS_OF_HALVES;
    if (form.b.type == PTX_TYPE_F16 && form.b.registers > 0)
        form.b.registers = REGISTERS_OF_HALVES;
    return form;
}

static bool accept_comma(PtxDecoder *decoder)
{
    return ptx_lexer_accept(&decoder->lexer, ",");
}

static bool read_fragment(PtxDecoder *decoder, PtxInstruction *instruction,
                          const PtxFragment *fragment, bool is_result)
{
    instruction->type = fragment->type; // for any literal
    return fragment->registers > 0 &&
           ptx_read_list(decoder, instruction, is_result) == fragment->registers;
}

// move = fragment "," address | address "," fragment
static bool read_move(PtxDecoder *decoder, PtxInstruction *instruction, const PtxMatrixForm *form)
{
    if (instruction->op == PTX_OP_LDMATRIX || instruction->op == PTX_OP_WMMA_LOAD)
        return read_fragment(decoder, instruction, &form->d, true) && accept_comma(decoder) &&
               ptx_read_operands(decoder, instruction, "a");
    return ptx_read_operands(decoder, instruction, "a") && accept_comma(decoder) &&
           read_fragment(decoder, instruction, &form->d, false);
}

// Each tile's rows are 8 of the lines in memory.
static bool read_tile_move(PtxDecoder *decoder, PtxInstruction *instruction, const Words *words,
                           PtxMatrixForm *form)
{
    const uint32_t rows = PTX_TILE_LINES * words->tiles;
    form->d_lies_across = words->transposes;
    form->d = (PtxFragment){.type = PTX_TYPE_B16,
                            .lines = words->transposes ? PTX_TILE_LINES : rows,
                            .length = words->transposes ? rows : PTX_TILE_LINES,
                            .run = 2,
                            .band = 1,
                            .registers = words->tiles};
    return words->m == 8 && words->n == 8 && words->types[0] == PTX_TYPE_B16 &&
           read_move(decoder, instruction, form);
}

static bool read_wmma_move(PtxDecoder *decoder, PtxInstruction *instruction, const Words *words,
                           PtxMatrixForm *form)
{
    const PtxType type = words->types[0];
    const PtxMatrixForm product = wmma_product((const PtxType[]){type, type, type, type}, words);
    const bool has_columns_as_lines =
        words->role == 'b' || (words->role != 'a' && product.is_swapped);
    form->d = words->role == 'a' ? product.a : words->role == 'b' ? product.b : product.d;
    form->d_lies_across = words->by_columns[0] != has_columns_as_lines;
    if (!is_wmma_shape(words) || !read_move(decoder, instruction, form))
        return false;
    if (accept_comma(decoder))
        return ptx_read_operands(decoder, instruction, "s");
    instruction->sources[instruction->source_count++] =
        ptx_constant(decoder, form->d_lies_across ? form->d.lines : form->d.length);
    return true;
}

static bool can_multiply(const PtxMatrixForm *form)
{
    const bool is_float = ptx_type_is_float(form->d.type);
    return is_factor_type(form->a.type) &&
           ptx_type_bits(form->a.type) == ptx_type_bits(form->b.type) &&
           ptx_type_is_float(form->a.type) == is_float &&
           ptx_type_is_float(form->b.type) == is_float &&
           ptx_type_is_float(form->c.type) == is_float;
}

static bool read_product(PtxDecoder *decoder, PtxInstruction *instruction, const Words *words,
                         PtxMatrixForm *form)
{
    const PtxType *const types = words->types;
    if (is_wmma_shape(words) && words->type_count == 2)
        *form =
            wmma_product((const PtxType[]){types[0], PTX_TYPE_F16, PTX_TYPE_F16, types[1]}, words);
    else if (is_wmma_shape(words))
        *form = wmma_product(types, words);
    else if ((words->m == 8 || words->m == 16) && words->n == 8)
        *form = product_of(types, words->m, words->n, words->k);
    return can_multiply(form) && read_fragment(decoder, instruction, &form->d, true) &&
           accept_comma(decoder) && read_fragment(decoder, instruction, &form->a, false) &&
           accept_comma(decoder) && read_fragment(decoder, instruction, &form->b, false) &&
           accept_comma(decoder) && read_fragment(decoder, instruction, &form->c, false);
}

static bool read_setting(PtxDecoder *decoder, int64_t off, int64_t on, bool *is_on)
{
    uint64_t value;
    if (!accept_comma(decoder) || !ptx_lexer_integer(&decoder->lexer, &value))
        return false;
    *is_on = (int64_t)value == on;
    return *is_on || (int64_t)value == off;
}

// settings = ("," sign "," sign (("," transposes-a)? "," transposes-b)?)?
static bool read_settings(PtxDecoder *decoder, PtxMatrixForm *form)
{
    if (!ptx_type_is_float(form->a.type))
        return true;
    bool negates_a, negates_b;
    if (!read_setting(decoder, 1, -1, &negates_a) || !read_setting(decoder, 1, -1, &negates_b))
        return false;
    form->is_negated = negates_a != negates_b;
    return ptx_type_bits(form->a.type) != 16 ||
           ((form->a.registers > 0 || read_setting(decoder, 0, 1, &form->a_lies_across)) &&
            read_setting(decoder, 0, 1, &form->b_lies_across));
}

// The form is that of one of the four warps.
static bool read_warpgroup_product(PtxDecoder *decoder, PtxInstruction *instruction,
                                   const Words *words, PtxMatrixForm *form)
{
    const PtxType *const types = words->types;
    *form = product_of((const PtxType[]){types[0], types[1], types[2], types[0]}, 16, words->n,
                       words->k);
    form->b.registers = 0;
    if (words->m != 64 || words->n % 8 != 0 || words->n > 256 ||
        words->k * ptx_type_bits(types[1]) != 256 || !can_multiply(form) ||
        !read_fragment(decoder, instruction, &form->d, true) || !accept_comma(decoder))
        return false;
    if (ptx_token_is(&decoder->lexer.token, "{")) {
        instruction->source_count = 1;
        if (!read_fragment(decoder, instruction, &form->a, false) || !accept_comma(decoder))
            return false;
    } else {
        form->a.registers = 0;
    }
    GArray *const listed = decoder->body->listed;
    for (uint32_t i = 0; i < form->d.registers; i++, instruction->list.source_count++) {
        const PtxOperand accumulator =
            g_array_index(listed, PtxOperand, instruction->list.first + i);
        g_array_append_val(listed, accumulator);
    }
    return ptx_read_operands(decoder, instruction, form->a.registers > 0 ? "ss" : "sss") &&
           read_settings(decoder, form);
}

static bool read_form(PtxDecoder *decoder, PtxInstruction *instruction, const Words *words,
                      PtxMatrixForm *form)
{
    switch (instruction->op) {
    case PTX_OP_LDMATRIX:
    case PTX_OP_STMATRIX:
        return read_tile_move(decoder, instruction, words, form);
    case PTX_OP_WMMA_LOAD:
    case PTX_OP_WMMA_STORE:
        return read_wmma_move(decoder, instruction, words, form);
    case PTX_OP_MMA:
        return read_product(decoder, instruction, words, form);
    default:
        return read_warpgroup_product(decoder, instruction, words, form);
    }
}

bool ptx_read_matrix_instruction(PtxDecoder *decoder, PtxInstruction *instruction)
{
    Words words = {0};
    while (decoder->lexer.token.kind == PTX_TOKEN_DIRECTIVE)
        if (!read_word(decoder, instruction, &words))
            return false;
    PtxMatrixForm form = {0};
    if (!read_form(decoder, instruction, &words, &form))
        return false;
    instruction->target = decoder->body->matrix_forms->len;
    g_array_append_val(decoder->body->matrix_forms, form);
    return true;
}
