// The mnemonics, modifiers and special registers that the simulator knows. Anything that is not in
// these tables, or not allowed by them, is unsupported.
#pragma once

#include "sim/ptx/instruction.h"
#include "sim/ptx/lexer.h"

#include <glib.h>

typedef enum {
    PTX_MODIFIER_TYPE,
    PTX_MODIFIER_MODE,
    PTX_MODIFIER_ROUNDING,
    PTX_MODIFIER_INTEGER_ROUNDING,
    PTX_MODIFIER_SPACE,
    PTX_MODIFIER_CLUSTER_SPACE,
    PTX_MODIFIER_ORDER,
    PTX_MODIFIER_SCOPE,
    PTX_MODIFIER_VECTOR,
    PTX_MODIFIER_HALVES, // a word of this type holds two integers
    PTX_MODIFIER_FLAG,
} PtxModifierKind;

typedef struct {
    const char *name;
    PtxModifierKind kind;
    uint32_t value;
} PtxModifier;

typedef struct {
    const char *name;
    // A letter for each operand: d a result, p a result with an optional `|` second, s a source,
    // a an address, w one whose displacement is added first, D and S vectors of results and
    // sources. Those after a `?` may be left out. NULL if the instruction has a reader of its own.
    const char *operands;
    PtxOp op;
    uint32_t types; // bit sets of those allowed; the bit of NONE allows having none
    uint64_t modes;
    uint32_t flags;
    uint32_t implied_flags;
    PtxMode implied_mode;
    uint8_t implied_elements;
} PtxMnemonic;

GHashTable *ptx_vocabulary_create(void);

// These return NULL, or false, for a word that they do not know.
const PtxMnemonic *ptx_find_mnemonic(GHashTable *words, const PtxToken *token);
const PtxModifier *ptx_find_modifier(GHashTable *words, const PtxToken *token);

// Reads a special register, with its .x, .y or .z.
bool ptx_read_special(PtxLexer *lexer, PtxSpecial *special);
