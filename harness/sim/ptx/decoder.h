// The state of decoding one function, shared by the files that are named below.
#pragma once

#include "sim/ptx/code.h"
#include "sim/ptx/lexer.h"

enum {
    PTX_MAX_SCOPE_DEPTH = 64,
    PTX_MAX_INSTRUCTIONS = 1 << 21, // in all the functions that the launched kernels can reach
};

typedef enum {
    PTX_NAME_REGISTER,
    PTX_NAME_REGISTER_RANGE, // %r<20> declares %r0 to %r19
    PTX_NAME_IN_FRAME,       // a local, or a parameter of a device function or of a call
    PTX_NAME_KERNEL_PARAMETER,
    PTX_NAME_VARIABLE,
    PTX_NAME_BRANCH_TARGETS,
} PtxNameKind;

typedef struct PtxName {
    char *text;
    PtxNameKind kind;
    uint32_t depth;
    bool is_predicate;
    struct PtxName *hidden; // the same name in an outer scope
    PtxOperand number;      // a register's, or the sink until it is used
    uint64_t count;         // of a range
    GHashTable *numbers;    // a range's registers that have been used
    PtxParameter place;     // within a slot of the stack
    PtxVariable *variable;
    PtxLexer targets; // at the first label of a list
} PtxName;

typedef struct {
    uint32_t id;
    uint32_t first_name;
    uint32_t parameter_bytes; // in use when the scope opened
} PtxOpenScope;

typedef struct {
    PtxProgram *program;
    const PtxFunction *function;
    PtxBody *body;
    PtxLexer lexer;
    GString *scratch;

    GHashTable *visible; // text -> the innermost PtxName
    GPtrArray *names;    // owns those of the open scopes, in order
    PtxOpenScope scopes[PTX_MAX_SCOPE_DEPTH];
    uint32_t depth;
    GArray *scope_parents; // of uint32_t, by id
    GHashTable *labels;    // "id:name" -> instruction
    GArray *jumps;         // branches that wait for their labels
    uint32_t parameter_bytes;

    GHashTable *constants;  // bits -> operand
    GHashTable *addresses;  // shared address -> operand
    GHashTable *predicates; // the registers that were declared so
    GHashTable *positions;  // hash of (file, line, column) -> the latest line there
    uint32_t line;
    PtxOperand carry; // the sink until it is used
} PtxDecoder;

// ---- scope.c ----

void ptx_scopes_begin(PtxDecoder *decoder);
// Points every branch at its label, and frees the scopes.
void ptx_scopes_end(PtxDecoder *decoder);

bool ptx_scope_open(PtxDecoder *decoder);
void ptx_scope_close(PtxDecoder *decoder);

PtxName *ptx_scope_declare(PtxDecoder *decoder, const PtxToken *token, PtxNameKind kind);
PtxName *ptx_scope_find(PtxDecoder *decoder, const PtxToken *token);
bool ptx_scope_find_register(PtxDecoder *decoder, const PtxToken *token, PtxOperand *operand);
PtxOperand ptx_new_register(PtxDecoder *decoder);

// The token as a string, until the next call.
const char *ptx_token_text(PtxDecoder *decoder, const PtxToken *token);

// Both concern the next instruction to be emitted.
void ptx_scope_add_label(PtxDecoder *decoder, const PtxToken *label);
void ptx_scope_add_jump(PtxDecoder *decoder, const PtxToken *label);

// ---- operand.c ----

PtxOperand ptx_constant(PtxDecoder *decoder, uint64_t bits);

// Reads operands into the instruction by a pattern of PtxMnemonic's.
bool ptx_read_operands(PtxDecoder *decoder, PtxInstruction *instruction, const char *pattern);

// Reads a fragment, or other operands in braces, onto the end of the instruction's list. Results
// come before sources. Returns how many there were, or 0.
uint32_t ptx_read_list(PtxDecoder *decoder, PtxInstruction *instruction, bool are_results);

// Reads an address as one more source, which has its displacement added already.
bool ptx_read_whole_address(PtxDecoder *decoder, PtxInstruction *instruction);

// Reads all that follows `call`.
bool ptx_read_call(PtxDecoder *decoder, PtxInstruction *instruction);

// ---- matrix.c, bulk.c and vector_atomic.c ----

// The first two read all that follows the mnemonic, and the last what follows the modifiers.
bool ptx_read_matrix_instruction(PtxDecoder *decoder, PtxInstruction *instruction);
bool ptx_read_bulk_instruction(PtxDecoder *decoder, PtxInstruction *instruction);
bool ptx_read_vector_atomic(PtxDecoder *decoder, PtxInstruction *instruction, bool has_results);

// ---- statement.c ----

PtxInstruction ptx_blank_instruction(PtxOp op, PtxType type);
void ptx_emit(PtxDecoder *decoder, const PtxInstruction *instruction);

// Makes an instruction PTX_OP_UNSUPPORTED, and takes the complaint.
void ptx_refuse(PtxDecoder *decoder, PtxInstruction *instruction, char *complaint);

// Reads up to and including the `;`, and emits one instruction or more.
void ptx_read_instruction(PtxDecoder *decoder);
