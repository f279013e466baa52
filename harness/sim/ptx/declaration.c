// Reads the declarations of variables and parameters, and initial values.
#include "sim/ptx/declaration.h"

#include "sim/ptx/vocabulary.h"

#include <string.h>

#define LARGEST_VARIABLE (UINT64_C(1) << 40)
enum { LARGEST_ALIGNMENT = 1 << 16 };

// type = (".align" integer | ".attribute" "(" ".managed" ")" | ".ptr" | space | vector | scalar)+
bool ptx_read_type(const PtxProgram *program, PtxLexer *lexer, PtxDeclaration *declaration)
{
    *declaration = (PtxDeclaration){0};
    uint64_t elements = 1;
    bool is_pointer = false; // what follows .ptr describes the thing pointed to
    while (lexer->token.kind == PTX_TOKEN_DIRECTIVE) {
        const PtxToken token = ptx_lexer_next(lexer);
        const PtxModifier *const word = ptx_find_modifier(program->words, &token);
        uint64_t alignment = 0;
        if (ptx_token_is(&token, ".align")) {
            if (!ptx_lexer_integer(lexer, &alignment) || alignment > LARGEST_ALIGNMENT)
                return false;
            declaration->alignment = is_pointer ? declaration->alignment : alignment;
        } else if (ptx_token_is(&token, ".attribute")) {
            if (!ptx_lexer_accept(lexer, "(") || !ptx_lexer_accept(lexer, ".managed") ||
                !ptx_lexer_accept(lexer, ")"))
                return false;
        } else if (ptx_token_is(&token, ".ptr")) {
            is_pointer = true;
        } else if (ptx_token_is(&token, ".texref") || ptx_token_is(&token, ".surfref") ||
                   ptx_token_is(&token, ".samplerref")) {
            declaration->type = PTX_TYPE_B64;
        } else if (word && word->kind == PTX_MODIFIER_TYPE) {
            declaration->type = (PtxType)word->value;
        } else if (word && word->kind == PTX_MODIFIER_VECTOR) {
            elements = word->value;
        } else if (!word || word->kind != PTX_MODIFIER_SPACE) {
            return false;
        }
    }
    declaration->element_size = elements * ((ptx_type_bits(declaration->type) + 7) / 8);
    if (declaration->alignment == 0)
        declaration->alignment = declaration->element_size;
    return declaration->type != PTX_TYPE_NONE;
}

// declarator = name ("[" integer? "]")*
bool ptx_read_declarator(PtxLexer *lexer, PtxDeclaration *declaration)
{
    if (lexer->token.kind != PTX_TOKEN_NAME)
        return false;
    declaration->name = ptx_lexer_next(lexer);
    declaration->size = declaration->element_size;
    while (ptx_lexer_accept(lexer, "[")) {
        uint64_t count = 0;
        ptx_lexer_integer(lexer, &count);
        if (!ptx_lexer_accept(lexer, "]") ||
            !g_uint64_checked_mul(&declaration->size, declaration->size, count) ||
            declaration->size > LARGEST_VARIABLE)
            return false;
    }
    return true;
}

bool ptx_reserve(const PtxDeclaration *declaration, uint32_t *used, uint32_t limit,
                 PtxParameter *place)
{
    const uint64_t alignment = declaration->alignment;
    const uint64_t offset = (*used + alignment - 1) / alignment * alignment;
    if (offset + declaration->size > limit)
        return false;
    *place = (PtxParameter){(uint32_t)offset, (uint32_t)declaration->size};
    *used = place->offset + place->size;
    return true;
}

uint64_t ptx_literal_as(PtxLiteral literal, PtxType type)
{
    union {
        uint64_t bits;
        double value;
    } wide = {literal.bits};
    union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)literal.bits};

    if (literal.kind == PTX_LITERAL_DOUBLE && ptx_type_bits(type) == 32) {
        narrow.value = (float)wide.value;
        return narrow.bits;
    }
    if (literal.kind == PTX_LITERAL_FLOAT && type == PTX_TYPE_F64)
        wide.value = narrow.value;
    return wide.bits;
}

static void clear_relocation(void *relocation)
{
    g_free(((PtxRelocation *)relocation)->name);
}

// address = (name | "generic" "(" name ")") ("+" integer)?
static bool read_address(PtxLexer *lexer, PtxVariable *variable, uint32_t size, uint32_t shift)
{
    PtxToken name = ptx_lexer_next(lexer);
    if (ptx_token_is(&name, "generic") && ptx_lexer_accept(lexer, "(")) {
        name = ptx_lexer_next(lexer);
        if (!ptx_lexer_accept(lexer, ")"))
            return false;
    }
    PtxRelocation relocation = {.offset = variable->initial->len, .size = size, .shift = shift};
    if (name.kind != PTX_TOKEN_NAME ||
        (ptx_lexer_accept(lexer, "+") && !ptx_lexer_integer(lexer, &relocation.addend)))
        return false;
    if (!variable->relocations) {
        variable->relocations = g_array_new(FALSE, FALSE, sizeof relocation);
        g_array_set_clear_func(variable->relocations, clear_relocation);
    }
    relocation.name = g_strndup(name.text, name.length);
    g_array_append_val(variable->relocations, relocation);
    return true;
}

// element = literal | address | byte-mask "(" address ")"
static bool read_element(PtxLexer *lexer, PtxVariable *variable, PtxType type)
{
    const uint32_t size = (ptx_type_bits(type) + 7) / 8;
    PtxLiteral literal = {0};
    if (!ptx_lexer_literal(lexer, &literal)) {
        if (!read_address(lexer, variable, size, 0))
            return false;
    } else if (literal.bits != 0 && ptx_lexer_accept(lexer, "(")) {
        const uint32_t shift = (uint32_t)__builtin_ctzll(literal.bits);
        if (!read_address(lexer, variable, 1, shift) || !ptx_lexer_accept(lexer, ")"))
            return false;
    }
    const uint64_t bits = ptx_literal_as(literal, type);
    g_byte_array_append(variable->initial, (const uint8_t *)&bits, size);
    return true;
}

// initial = element | "{" element ("," element)* "}"
static bool read_initial(PtxLexer *lexer, PtxVariable *variable, PtxType type)
{
    variable->initial = g_byte_array_new();
    const bool is_list = ptx_lexer_accept(lexer, "{");
    do {
        if (!read_element(lexer, variable, type))
            return false;
    } while (is_list && ptx_lexer_accept(lexer, ","));
    if (variable->size == 0)
        variable->size = variable->initial->len;
    return variable->initial->len <= variable->size && (!is_list || ptx_lexer_accept(lexer, "}"));
}

PtxVariable *ptx_read_variable(PtxLexer *lexer, const PtxDeclaration *declaration,
                               PtxModule *module, PtxSpace space)
{
    PtxVariable *const variable = g_new0(PtxVariable, 1);
    variable->symbol.name = g_strndup(declaration->name.text, declaration->name.length);
    variable->symbol.module = module;
    variable->space = space;
    variable->size = declaration->size;
    variable->alignment = declaration->alignment;
    if (ptx_lexer_accept(lexer, "=") && !read_initial(lexer, variable, declaration->type)) {
        ptx_variable_destroy(variable);
        return NULL;
    }
    return variable;
}

void ptx_variable_destroy(PtxVariable *variable)
{
    g_clear_pointer(&variable->initial, g_byte_array_unref);
    g_clear_pointer(&variable->relocations, g_array_unref);
    g_free(variable->symbol.name);
    g_free(variable);
}
