// Splits PTX text into tokens, one at a time. A lexer can be copied to come back to a place.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    PTX_TOKEN_END,
    PTX_TOKEN_NAME,      // add, %r1, $L__BB0_2
    PTX_TOKEN_DIRECTIVE, // .reg, .f32, .L2::128B: `ld.global.f32` is a name and two of these
    PTX_TOKEN_NUMBER,
    PTX_TOKEN_STRING, // with its quotes
    PTX_TOKEN_SIGN,   // any other single character
} PtxTokenKind;

typedef struct {
    PtxTokenKind kind;
    const char *text;
    size_t length;
} PtxToken;

typedef struct {
    PtxToken token; // the next to be read
} PtxLexer;

typedef enum { PTX_LITERAL_INTEGER, PTX_LITERAL_FLOAT, PTX_LITERAL_DOUBLE } PtxLiteralKind;

typedef struct {
    PtxLiteralKind kind;
    uint64_t bits;
} PtxLiteral;

// The text must end with a NUL, and outlast the lexer.
PtxLexer ptx_lexer_start(const char *text);

// Returns the next token and moves past it.
PtxToken ptx_lexer_next(PtxLexer *lexer);

bool ptx_token_is(const PtxToken *token, const char *text);

// These move on only if they return true.
bool ptx_lexer_accept(PtxLexer *lexer, const char *text);
bool ptx_lexer_literal(PtxLexer *lexer, PtxLiteral *literal);
bool ptx_lexer_integer(PtxLexer *lexer, uint64_t *value);

// Moves past the next `;`, or to the end.
void ptx_lexer_skip_statement(PtxLexer *lexer);

// At a `{`: moves past its `}`, without making tokens. False if there is none.
bool ptx_lexer_skip_braces(PtxLexer *lexer);

// A short, printable copy of some text, for a message. The caller frees it.
char *ptx_quote(const char *text, size_t length);
