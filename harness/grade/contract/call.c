// Finds each function's declaration in the contract, and writes its call.
#include "grade/contract/call.h"

#include "base/source.h"
#include "grade/contract/workload.h"

#include <string.h>

typedef struct {
    char *path;
    char *text; // with its comments blanked
    bool is_header;
    unsigned line;
    char *parameters; // what stands between the brackets
} Declaration;

static void declaration_clear(Declaration *declaration)
{
    g_clear_pointer(&declaration->path, g_free);
    g_clear_pointer(&declaration->text, g_free);
    g_clear_pointer(&declaration->parameters, g_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Declaration, declaration_clear)

// Lines keep their numbers.
static void blank_comments(char *text)
{
    for (char *at = text; (at = strchr(at, '/')) != NULL; at++) {
        const char *close = at[1] == '*' ? strstr(at + 2, "*/") : NULL;
        const char *end = at[1] == '/' ? strchrnul(at, '\n') : close != NULL ? close + 2 : at;
        for (char *blank = at; blank < end; blank++)
            *blank = *blank == '\n' ? '\n' : ' ';
    }
}

static bool find_in(const char *path, const char *function, Declaration *found)
{
    declaration_clear(found);
    found->path = g_strdup(path);
    found->text = source_read(path, NULL);
    if (found->text == NULL)
        return false;
    blank_comments(found->text);
    g_autofree char *name = g_regex_escape_string(function, -1);
    g_autofree char *pattern = g_strdup_printf("\\bcudaError_t\\s+%s\\s*\\(([^()]*)\\)", name);
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0;
    if (!g_regex_match(regex, found->text, 0, &match))
        return false;
    g_match_info_fetch_pos(match, 0, &start, NULL);
    found->line = source_line_at(found->text, found->text + start);
    found->parameters = g_match_info_fetch(match, 1);
    return true;
}

static bool find_declaration(const Exercise *exercise, const char *function, Declaration *found,
                             GError **error)
{
    g_autoptr(GPtrArray) headers = exercise_released_headers(exercise);
    found->is_header = true;
    for (guint i = 0; i < headers->len; i++)
        if (find_in(headers->pdata[i], function, found))
            return true;
    found->is_header = false;
    g_autofree char *stub = exercise_stub_path(exercise, 0);
    if (find_in(stub, function, found))
        return true;
    if (found->text == NULL)
        g_set_error(error, WORKBOOK_ERROR, 0, "%s is missing", stub);
    else
        g_set_error(error, WORKBOOK_ERROR, 0,
                    "%s:1: cases.c tries `%s`, but neither this stub nor a header declares "
                    "`cudaError_t %s(...)`",
                    stub, function, function);
    return false;
}

// Where a Call holds the argument of that name, or NULL.
static char *argument_named(const Workload *workload, const char *name, bool is_pointer)
{
    const Function *function = workload->trial.function;
    for (size_t i = 0; is_pointer && i < workload->buffer_count; i++)
        if (g_strcmp0(workload->buffers[i].name, name) == 0)
            return g_strdup_printf("call->buffers[%zu]", i);
    for (size_t i = 0; !is_pointer && i < MAX_SIZES; i++)
        if (g_strcmp0(function->size_names[i], name) == 0)
            return g_strdup_printf("call->sizes[%zu]", i);
    for (size_t i = 0; !is_pointer && i < MAX_SCALARS; i++)
        if (g_strcmp0(function->scalar_names[i], name) == 0)
            return g_strdup_printf("call->scalars[%zu]", i);
    return NULL;
}

// The size of what a pointer points to, or 0 for a type that is not listed.
static size_t bytes_pointed_to(const char *parameter)
{
    static const char *const types[] = {
        [1] = "char|u?int8_t",
        [2] = "(__)?half|(__)?nv_bfloat16|short( int)?|u?int16_t",
        [4] = "float|(?<!short )int|unsigned|u?int32_t",
        [8] = "double|long( int)?|size_t|u?int64_t",
    };
    for (size_t bytes = G_N_ELEMENTS(types) - 1; bytes > 0; bytes--) {
        if (types[bytes] == NULL)
            continue;
        g_autofree char *pattern =
            g_strdup_printf("\\b(%s)\\s*(const\\s*)?\\*[^*]*$", types[bytes]);
        if (g_regex_match_simple(pattern, parameter, 0, 0))
            return bytes;
    }
    return 0;
}

static bool has_its_buffers_type(const Workload *workload, const char *parameter, const char *name)
{
    const size_t bytes = bytes_pointed_to(parameter);
    for (size_t i = 0; bytes != 0 && i < workload->buffer_count; i++)
        if (g_strcmp0(workload->buffers[i].name, name) == 0)
            return workload->buffers[i].role == ROLE_SCRATCH ||
                   element_bytes(workload->buffers[i].type) == bytes;
    return true;
}

// Every pointer is passed as `void *`, since C has no name for some of CUDA's types.
static bool write_branch(GString *code, const Trial *trial, const Declaration *declaration,
                         GError **error)
{
    const Workload workload = workload_describe(*trial);
    const char *function = trial->function->name;
    g_autoptr(GString) types = g_string_new(NULL);
    g_autoptr(GString) arguments = g_string_new(NULL);
    g_auto(GStrv) parameters = g_strsplit(declaration->parameters, ",", -1);
    for (char **parameter = parameters; *parameter != NULL; parameter++) {
        char *name = strchr(g_strstrip(*parameter), '\0');
        while (name > *parameter && (g_ascii_isalnum(name[-1]) || name[-1] == '_'))
            name--;
        const bool is_pointer = strchr(*parameter, '*') != NULL;
        g_autofree char *argument = argument_named(&workload, name, is_pointer);
        if (argument == NULL) {
            g_set_error(error, WORKBOOK_ERROR, 0, "%s:%u: cases.c has no %s named as `%s` of `%s`",
                        declaration->path, declaration->line,
                        is_pointer ? "buffer" : "size or scalar", *parameter, function);
            return false;
        }
        if (!has_its_buffers_type(&workload, *parameter, name)) {
            g_set_error(error, WORKBOOK_ERROR, 0,
                        "%s:%u: cases.c gives `%s` elements of another size than `%s` has",
                        declaration->path, declaration->line, name, *parameter);
            return false;
        }
        g_autofree char *type =
            is_pointer ? g_strdup("void *") : g_strndup(*parameter, (gsize)(name - *parameter));
        const char *comma = parameter > parameters ? ", " : "";
        g_string_append_printf(types, "%s%s", comma, type);
        g_string_append_printf(arguments, "%s(%s)%s", comma, type, argument);
    }
    g_string_append_printf(code, "if (call->function == %u) { int %s(%s); return %s(%s); }\n",
                           trial->function->id, function, types->str, function, arguments->str);
    return true;
}

// Declared ahead of a student's file, it makes a changed signature a compile error.
static void write_prototype(GString *prototypes, const char *function,
                            const Declaration *declaration)
{
    g_auto(GStrv) lines = g_strsplit(declaration->text, "\n", -1);
    for (char **line = lines; *line != NULL; line++)
        if (g_regex_match_simple("^#include <(cuda_(fp16|bf16|fp8)|stdint)\\.h>", *line, 0, 0))
            g_string_append_printf(prototypes, "%s\n", *line);
    g_string_append_printf(prototypes, "extern \"C\" cudaError_t %s(%s);\n", function,
                           declaration->parameters);
}

char *call_write(const Exercise *exercise, TrialList table, char **prototypes, GError **error)
{
    g_autoptr(GString) code =
        g_string_new("#include \"trials.h\"\nint chapter_call(const Call *call) {\n");
    g_autoptr(GString) declared = g_string_new(NULL);
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
    for (const Trial *trial = table.trials; trial < table.trials + table.count; trial++) {
        g_auto(Declaration) declaration = {0};
        if (!g_hash_table_add(written, (void *)trial->function))
            continue;
        if (!find_declaration(exercise, trial->function->name, &declaration, error) ||
            !write_branch(code, trial, &declaration, error))
            return NULL;
        if (!declaration.is_header)
            write_prototype(declared, trial->function->name, &declaration);
    }
    *prototypes = declared->len > 0 ? g_strdup(declared->str) : NULL;
    return g_strconcat(code->str, "return -1; }\n", NULL);
}
