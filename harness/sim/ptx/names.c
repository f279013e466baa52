// Turns the names in PTX back into those of the source.
#include "sim/ptx/names.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// The C++ ABI's demangler has C linkage, but its header is C++.
extern char *cxa_demangle(const char *mangled, char *buffer, size_t *length,
                          int *status) __asm__("__cxa_demangle");

// The demangler recurses, and its output can grow much faster than its input.
enum { MOST_BACK_REFERENCES = 24, LONGEST_DEMANGLED = 1024 };

// With -rdc, a static name is prefixed by "__nv_static_", the module id's length, "_", the id, "_".
static const char *skip_static_prefix(const char *name)
{
    static const char prefix[] = "__nv_static_";
    if (!g_str_has_prefix(name, prefix))
        return name;
    char *id = NULL;
    const uint64_t length = g_ascii_strtoull(name + strlen(prefix), &id, 10);
    return length < strlen(id) && length + 2 < strlen(id) ? id + length + 2 : name;
}

// For a name too large to demangle: the last identifier before any template arguments.
static char *leading_identifier(const char *name)
{
    const char *last = name;
    size_t last_length = LONGEST_DEMANGLED;
    for (const char *at = name + strspn(name, "_ZNL"); g_ascii_isdigit(*at);) {
        char *identifier = NULL;
        const uint64_t length = g_ascii_strtoull(at, &identifier, 10);
        if (strnlen(identifier, length) < length)
            break;
        last = identifier;
        last_length = length;
        at = identifier + length;
        if (!g_str_has_prefix(name, "_ZN"))
            break; // what follows is a parameter's type
    }
    return g_strndup(last, last_length);
}

// Each S_ or T0_ repeats an earlier part of the name, which may itself hold repeats.
static bool is_safe_to_demangle(const char *name)
{
    size_t references = 0;
    for (const char *at = name; *at && at - name <= LONGEST_DEMANGLED; at++)
        if (*at == 'S' || *at == 'T')
            references += at[1 + strspn(at + 1, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ")] == '_';
    return references <= MOST_BACK_REFERENCES && strlen(name) <= LONGEST_DEMANGLED;
}

static GString *demangle(const char *mangled)
{
    const char *const name = skip_static_prefix(mangled);
    if (!g_str_has_prefix(name, "_Z"))
        return g_string_new(name);
    int status = 0;
    char *const plain = is_safe_to_demangle(name) ? cxa_demangle(name, NULL, NULL, &status) : NULL;
    g_autofree char *fallback = plain ? NULL : leading_identifier(name);
    GString *const text = g_string_new(plain ? plain : fallback);
    free(plain);
    g_string_replace(text, "(anonymous namespace)::", "", 0);
    return text;
}

// The index just past the last `stop` that is outside all brackets, or 0.
static size_t after_last_outer(const GString *text, char stop)
{
    int depth = 0;
    for (size_t i = text->len; i > 0; i--) {
        const char c = text->str[i - 1];
        depth += (c == ')' || c == '>') - (c == '(' || c == '<');
        if (c == stop && depth == 0)
            return i;
    }
    return 0;
}

// A library's kernel can have a name that fills a screen.
static const char *intern_readable(const char *name)
{
    enum { LONGEST_READABLE = 80 };
    const size_t before_arguments = strcspn(name, "<");
    if (strlen(name) <= LONGEST_READABLE || !name[before_arguments])
        return g_intern_string(name);
    g_autofree char *path = g_strndup(name, before_arguments);
    const char *last = strrchr(path, ':');
    const int outermost = last ? (int)strcspn(path, ":") + 1 : 0;
    g_autofree char *brief = g_strdup_printf("%.*s%s<...>", outermost, path, last ? last : path);
    return g_intern_string(brief);
}

const char *ptx_function_source_name(const char *mangled)
{
    g_autoptr(GString) text = demangle(mangled);
    const size_t parameters = after_last_outer(text, '(');
    if (parameters > 0)
        g_string_truncate(text, parameters - 1);
    const char *name = text->str + after_last_outer(text, ' ');
    if (g_str_has_prefix(name, "_INTERNAL_") && strstr(name, "::"))
        name = strstr(name, "::") + 2;
    return intern_readable(name);
}

const char *ptx_variable_source_name(const char *mangled)
{
    g_autoptr(GString) text = demangle(mangled);
    return g_intern_string(text->str + after_last_outer(text, ':'));
}
