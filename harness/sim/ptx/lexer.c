// Splits PTX text into tokens, and reads numbers.
#include "sim/ptx/lexer.h"

#include <glib.h>
#include <string.h>

static bool continues_name(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '$';
}

// Returns `at` itself if no comment begins there.
static const char *skip_comment(const char *at)
{
    if (at[0] == '/' && at[1] == '/')
        return strchrnul(at, '\n');
    if (at[0] != '/' || at[1] != '*')
        return at;
    for (at += 2; *at; at++)
        if (at[0] == '*' && at[1] == '/')
            return at + 2;
    return at;
}

static const char *skip_string(const char *at)
{
    for (at++; *at && *at != '"' && *at != '\n'; at++)
        if (at[0] == '\\' && at[1])
            at++;
    return *at == '"' ? at + 1 : at;
}

static const char *skip_name(const char *at)
{
    while (continues_name(*at))
        at++;
    return at;
}

static const char *skip_number(const char *start)
{
    const char *at = skip_name(start);
    if (*at == '.')
        at = skip_name(at + 1);
    const bool is_decimal = start[0] != '0' || !g_ascii_isalpha(start[1]);
    if (is_decimal && g_ascii_tolower(at[-1]) == 'e' && (*at == '+' || *at == '-'))
        at = skip_name(at + 1);
    return at;
}

static PtxToken scan(const char *at)
{
    const char *before;
    do {
        while (g_ascii_isspace(*at))
            at++;
        before = at;
        at = skip_comment(at);
    } while (at != before);

    PtxTokenKind kind = PTX_TOKEN_SIGN;
    const char *end = at + 1;
    if (!*at) {
        kind = PTX_TOKEN_END;
        end = at;
    } else if (g_ascii_isdigit(*at)) {
        kind = PTX_TOKEN_NUMBER;
        end = skip_number(at);
    } else if (continues_name(*at) || *at == '%') {
        kind = PTX_TOKEN_NAME;
        end = skip_name(end);
    } else if (*at == '.' && continues_name(at[1])) {
        kind = PTX_TOKEN_DIRECTIVE;
        end = skip_name(end);
        while (end[0] == ':' && end[1] == ':')
            end = skip_name(end + 2);
    } else if (*at == '"') {
        kind = PTX_TOKEN_STRING;
        end = skip_string(at);
    }
    return (PtxToken){kind, at, (size_t)(end - at)};
}

PtxLexer ptx_lexer_start(const char *text)
{
    return (PtxLexer){scan(text)};
}

PtxToken ptx_lexer_next(PtxLexer *lexer)
{
    const PtxToken token = lexer->token;
    lexer->token = scan(token.text + token.length);
    return token;
}

bool ptx_token_is(const PtxToken *token, const char *text)
{
    return token->text[0] == text[0] && strncmp(token->text, text, token->length) == 0 &&
           text[token->length] == '\0';
}

bool ptx_lexer_accept(PtxLexer *lexer, const char *text)
{
    if (!ptx_token_is(&lexer->token, text))
        return false;
    ptx_lexer_next(lexer);
    return true;
}

// number = "0f" hex*8 | "0d" hex*16 | ("0x" hex+ | "0b" bit+ | "0" octal+ | digit+) "U"? | decimal
static bool read_number(const PtxToken *token, PtxLiteral *literal)
{
    const char *const end = token->text + token->length;
    const int prefix = token->text[0] == '0' ? g_ascii_tolower(token->text[1]) : 0;
    char *stop = NULL;
    if (prefix == 'f' || prefix == 'd') {
        literal->kind = prefix == 'f' ? PTX_LITERAL_FLOAT : PTX_LITERAL_DOUBLE;
        literal->bits = g_ascii_strtoull(token->text + 2, &stop, 16);
        return stop == end && token->length == (prefix == 'f' ? 10U : 18U);
    }
    literal->kind = PTX_LITERAL_INTEGER;
    literal->bits = prefix == 'b' ? g_ascii_strtoull(token->text + 2, &stop, 2)
                                  : g_ascii_strtoull(token->text, &stop, 0);
    if (stop == end || (stop + 1 == end && *stop == 'U'))
        return true;
    const double value = g_ascii_strtod(token->text, &stop);
    literal->kind = PTX_LITERAL_DOUBLE;
    memcpy(&literal->bits, &value, sizeof value);
    return stop == end;
}

// literal = ("-" | "~")? (number | "WARP_SZ")
bool ptx_lexer_literal(PtxLexer *lexer, PtxLiteral *literal)
{
    PtxLexer ahead = *lexer;
    const bool is_negative = ptx_lexer_accept(&ahead, "-");
    const bool is_inverted = !is_negative && ptx_lexer_accept(&ahead, "~");
    if (ptx_token_is(&ahead.token, "WARP_SZ"))
        *literal = (PtxLiteral){PTX_LITERAL_INTEGER, 32};
    else if (ahead.token.kind != PTX_TOKEN_NUMBER || !read_number(&ahead.token, literal))
        return false;

    if (is_inverted)
        literal->bits = ~literal->bits;
    else if (is_negative && literal->kind == PTX_LITERAL_INTEGER)
        literal->bits = -literal->bits;
    else if (is_negative)
        literal->bits ^= UINT64_C(1) << (literal->kind == PTX_LITERAL_FLOAT ? 31 : 63);
    ptx_lexer_next(&ahead);
    *lexer = ahead;
    return true;
}

bool ptx_lexer_integer(PtxLexer *lexer, uint64_t *value)
{
    PtxLexer ahead = *lexer;
    PtxLiteral literal;
    if (!ptx_lexer_literal(&ahead, &literal) || literal.kind != PTX_LITERAL_INTEGER)
        return false;
    *value = literal.bits;
    *lexer = ahead;
    return true;
}

void ptx_lexer_skip_statement(PtxLexer *lexer)
{
    while (lexer->token.kind != PTX_TOKEN_END && !ptx_lexer_accept(lexer, ";"))
        ptx_lexer_next(lexer);
}

bool ptx_lexer_skip_braces(PtxLexer *lexer)
{
    const char *at = lexer->token.text + 1;
    for (size_t depth = 1; depth > 0;) {
        at += strcspn(at, "{}\"/");
        if (!*at)
            return false;
        if (*at == '{')
            depth++;
        if (*at == '}')
            depth--;
        const char *const after = *at == '"' ? skip_string(at) : skip_comment(at);
        at = after == at ? at + 1 : after;
    }
    lexer->token = scan(at);
    return true;
}

char *ptx_quote(const char *text, size_t length)
{
    enum { LONGEST_QUOTE = 100 };
    GString *const quote = g_string_new(NULL);
    for (size_t i = 0; i < length && text[i] && quote->len < LONGEST_QUOTE; i++) {
        if (!g_ascii_isspace(text[i]))
            g_string_append_c(quote, g_ascii_isprint(text[i]) ? text[i] : '?');
        else if (i > 0 && !g_ascii_isspace(text[i - 1]))
            g_string_append_c(quote, ' ');
    }
    return g_strchomp(g_string_free(quote, FALSE));
}
