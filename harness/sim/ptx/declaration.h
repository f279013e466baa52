// Reads the declarations of variables and parameters, in a module or in a function.
#pragma once

#include "sim/ptx/code.h"
#include "sim/ptx/lexer.h"

typedef struct {
    PtxType type;
    uint64_t element_size;
    uint64_t alignment;
    PtxToken name;
    uint64_t size; // 0 for `name[]`
} PtxDeclaration;

// Reads the attributes and the type that follow the name of a space.
bool ptx_read_type(const PtxProgram *program, PtxLexer *lexer, PtxDeclaration *declaration);

// Reads a name and its dimensions.
bool ptx_read_declarator(PtxLexer *lexer, PtxDeclaration *declaration);

// Reads the initial value, if there is one, and makes the variable, which the caller passes to
// ptx_program_add_symbol. NULL if the value cannot be read.
PtxVariable *ptx_read_variable(PtxLexer *lexer, const PtxDeclaration *declaration,
                               PtxModule *module, PtxSpace space);

void ptx_variable_destroy(PtxVariable *variable);

// Reserves room for a declaration in an area of which `*used` bytes are taken. False past `limit`.
bool ptx_reserve(const PtxDeclaration *declaration, uint32_t *used, uint32_t limit,
                 PtxParameter *place);

// A literal's bits as an operand of the given type.
uint64_t ptx_literal_as(PtxLiteral literal, PtxType type);
