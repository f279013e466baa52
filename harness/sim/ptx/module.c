// Reads a module's declarations, and skips over the bodies of its functions.
#include "sim/ptx/module.h"

#include "base/libraries.h"
#include "sim/ptx/body.h"
#include "sim/ptx/declaration.h"

#include <string.h>

typedef struct {
    PtxProgram *program;
    PtxModule *module;
    PtxLexer lexer;
} Reader;

// file = ".file" integer string ("," integer)*
static bool read_file(Reader *reader)
{
    PtxLexer *const lexer = &reader->lexer;
    uint64_t number = 0;
    if (!ptx_lexer_integer(lexer, &number) || lexer->token.kind != PTX_TOKEN_STRING)
        return false;
    const PtxToken quoted = ptx_lexer_next(lexer);
    if (quoted.length < 2 || quoted.text[quoted.length - 2] == '\\')
        return false;
    g_autofree char *escaped = g_strndup(quoted.text + 1, quoted.length - 2);
    g_autofree char *path = g_strcompress(escaped);
    if (!library_folders_hold((const char *const *)reader->program->library_folders, path))
        g_hash_table_insert(reader->module->user_files, GSIZE_TO_POINTER(number),
                            (void *)g_intern_string(path));
    while (ptx_lexer_accept(lexer, ","))
        ptx_lexer_next(lexer);
    return true;
}

// parameters = "(" (".param" type declarator ("," ".param" type declarator)*)? ")"
static bool read_parameters(Reader *reader, PtxFunction *function)
{
    PtxLexer *const lexer = &reader->lexer;
    if (!ptx_lexer_accept(lexer, "(") || ptx_lexer_accept(lexer, ")"))
        return true;
    do {
        PtxDeclaration declaration;
        PtxParameter place;
        if (!ptx_lexer_accept(lexer, ".param") ||
            !ptx_read_type(reader->program, lexer, &declaration) ||
            !ptx_read_declarator(lexer, &declaration) ||
            !ptx_reserve(&declaration, &function->parameter_bytes, PTX_MAX_PARAMETER_BYTES, &place))
            return false;
        g_array_append_val(function->parameters, place);
        g_ptr_array_add(function->parameter_names,
                        g_strndup(declaration.name.text, declaration.name.length));
    } while (ptx_lexer_accept(lexer, ","));
    return ptx_lexer_accept(lexer, ")");
}

// tuning = (directive (integer ("," integer)*)? | ".pragma" string ";")*
static void read_tuning(PtxLexer *lexer, PtxKernel *kernel)
{
    while (lexer->token.kind == PTX_TOKEN_DIRECTIVE) {
        const PtxToken directive = ptx_lexer_next(lexer);
        if (ptx_token_is(&directive, ".pragma")) {
            ptx_lexer_skip_statement(lexer);
            continue;
        }
        uint32_t sides[3] = {1, 1, 1};
        uint64_t side = 0;
        for (size_t i = 0; i < 3 && ptx_lexer_integer(lexer, &side); i++) {
            sides[i] = (uint32_t)MIN(side, 1024);
            ptx_lexer_accept(lexer, ",");
        }
        if (ptx_token_is(&directive, ".maxntid"))
            kernel->max_threads = sides[0] * sides[1] * sides[2];
        if (ptx_token_is(&directive, ".reqntid"))
            memcpy(kernel->required_block, sides, sizeof sides);
        if (ptx_token_is(&directive, ".reqnctapercluster"))
            memcpy(kernel->required_cluster, sides, sizeof sides);
        if (ptx_token_is(&directive, ".maxclusterrank"))
            kernel->max_cluster_blocks = sides[0];
    }
}

static PtxBuiltin builtin_named(const char *name)
{
    static const char *const names[] = {[PTX_BUILTIN_VPRINTF] = "vprintf",
                                        [PTX_BUILTIN_ASSERT_FAIL] = "__assertfail",
                                        [PTX_BUILTIN_MALLOC] = "malloc",
                                        [PTX_BUILTIN_FREE] = "free"};
    for (size_t i = PTX_BUILTIN_VPRINTF; i < G_N_ELEMENTS(names); i++)
        if (strcmp(name, names[i]) == 0)
            return (PtxBuiltin)i;
    return PTX_BUILTIN_NONE;
}

// function = (".entry" | ".func" parameters?) name parameters? tuning (";" | "{" body "}")
static bool read_function_into(Reader *reader, PtxFunction *function)
{
    PtxLexer *const lexer = &reader->lexer;
    if (!function->is_kernel && !read_parameters(reader, function))
        return false;
    if (function->parameters->len > 1 || lexer->token.kind != PTX_TOKEN_NAME)
        return false;
    function->has_result = function->parameters->len == 1;
    const PtxToken name = ptx_lexer_next(lexer);
    function->symbol.name = g_strndup(name.text, name.length);
    if (!read_parameters(reader, function))
        return false;
    read_tuning(lexer, &function->kernel);

    if (ptx_token_is(&lexer->token, "{")) {
        function->text = lexer->token.text + 1;
        return ptx_lexer_skip_braces(lexer);
    }
    function->symbol.linkage = PTX_LINK_EXTERN;
    function->builtin = builtin_named(function->symbol.name);
    return ptx_lexer_accept(lexer, ";");
}

static bool read_function(Reader *reader, PtxLinkage linkage, bool is_kernel)
{
    PtxFunction *const function = g_new0(PtxFunction, 1);
    function->symbol =
        (PtxSymbol){.module = reader->module, .linkage = linkage, .is_function = true};
    function->is_kernel = is_kernel;
    function->parameters = g_array_new(FALSE, FALSE, sizeof(PtxParameter));
    function->parameter_names = g_ptr_array_new_with_free_func(g_free);
    if (!read_function_into(reader, function)) {
        ptx_function_destroy(function);
        return false;
    }
    ptx_program_add_symbol(reader->program, &function->symbol, true);
    return true;
}

void ptx_function_destroy(PtxFunction *function)
{
    g_clear_pointer(&function->body, ptx_body_destroy);
    g_clear_pointer(&function->shared_arrays, g_ptr_array_unref);
    g_array_unref(function->parameters);
    g_ptr_array_unref(function->parameter_names);
    g_free(function->symbol.name);
    g_free(function);
}

// variables = space type declarator ("=" initial)? ("," declarator ("=" initial)?)* ";"
static bool read_variables(Reader *reader, PtxLinkage linkage, PtxSpace space)
{
    PtxLexer *const lexer = &reader->lexer;
    PtxDeclaration declaration;
    if (!ptx_read_type(reader->program, lexer, &declaration))
        return false;
    do {
        if (!ptx_read_declarator(lexer, &declaration))
            return false;
        PtxVariable *const variable = ptx_read_variable(lexer, &declaration, reader->module, space);
        if (!variable)
            return false;
        variable->symbol.linkage = linkage;
        ptx_program_add_symbol(reader->program, &variable->symbol, true);
    } while (ptx_lexer_accept(lexer, ","));
    return ptx_lexer_accept(lexer, ";");
}

// alias = ".alias" name "," name ";"
static bool read_alias(Reader *reader)
{
    const PtxToken alias = ptx_lexer_next(&reader->lexer);
    ptx_lexer_accept(&reader->lexer, ",");
    const PtxToken original = ptx_lexer_next(&reader->lexer);
    g_autofree char *alias_name = g_strndup(alias.text, alias.length);
    g_autofree char *original_name = g_strndup(original.text, original.length);
    const PtxSymbol *const declared = g_hash_table_lookup(reader->module->symbols, alias_name);
    PtxSymbol *const meant = g_hash_table_lookup(reader->module->symbols, original_name);
    if (!declared || !meant)
        return false;
    g_hash_table_insert(reader->module->symbols, declared->name, meant);
    if (meant->linkage >= PTX_LINK_WEAK)
        g_hash_table_insert(reader->program->exports, declared->name, meant);
    return ptx_lexer_accept(&reader->lexer, ";");
}

// definition = (".extern" | ".visible" | ".weak" | ".common")? (function | variables)
static bool read_definition(Reader *reader)
{
    PtxLexer *const lexer = &reader->lexer;
    PtxLinkage linkage = PTX_LINK_PRIVATE;
    if (ptx_lexer_accept(lexer, ".extern"))
        linkage = PTX_LINK_EXTERN;
    else if (ptx_lexer_accept(lexer, ".visible"))
        linkage = PTX_LINK_VISIBLE;
    else if (ptx_lexer_accept(lexer, ".weak") || ptx_lexer_accept(lexer, ".common"))
        linkage = PTX_LINK_WEAK;

    if (ptx_lexer_accept(lexer, ".entry"))
        return read_function(reader, linkage, true);
    if (ptx_lexer_accept(lexer, ".func"))
        return read_function(reader, linkage, false);
    if (ptx_lexer_accept(lexer, ".global"))
        return read_variables(reader, linkage, PTX_SPACE_GLOBAL);
    if (ptx_lexer_accept(lexer, ".const"))
        return read_variables(reader, linkage, PTX_SPACE_CONST);
    return ptx_lexer_accept(lexer, ".shared") && read_variables(reader, linkage, PTX_SPACE_SHARED);
}

// item = ".version" number | ".target" name ("," name)* | ".address_size" "64" | file
//      | ".section" name "{" ... "}" | ".pragma" string ";" | alias | definition
static bool read_item(Reader *reader)
{
    PtxLexer *const lexer = &reader->lexer;
    if (ptx_lexer_accept(lexer, ".version") || ptx_lexer_accept(lexer, ".target")) {
        do {
            reader->module->is_unoptimised |= ptx_token_is(&lexer->token, "debug");
            ptx_lexer_next(lexer);
        } while (ptx_lexer_accept(lexer, ","));
        return true;
    }
    if (ptx_lexer_accept(lexer, ".address_size"))
        return ptx_lexer_accept(lexer, "64");
    if (ptx_lexer_accept(lexer, ".file"))
        return read_file(reader);
    if (ptx_lexer_accept(lexer, ".section")) {
        ptx_lexer_next(lexer);
        return ptx_token_is(&lexer->token, "{") && ptx_lexer_skip_braces(lexer);
    }
    if (ptx_lexer_accept(lexer, ".pragma")) {
        ptx_lexer_skip_statement(lexer);
        return true;
    }
    return ptx_lexer_accept(lexer, ".alias") ? read_alias(reader) : read_definition(reader);
}

void ptx_module_read(PtxProgram *program, PtxModule *module)
{
    Reader reader = {program, module, ptx_lexer_start(module->text)};
    while (reader.lexer.token.kind != PTX_TOKEN_END) {
        const char *const start = reader.lexer.token.text;
        if (!read_item(&reader)) {
            g_autofree char *quote = ptx_quote(start, strcspn(start, "\n"));
            module->error = g_strdup_printf("the PTX declaration `%s`", quote);
            return;
        }
    }
}
