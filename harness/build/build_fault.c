// Reads the compiler's recorded words.
#include "build/build_fault.h"

#include <glib.h>

char *build_fault_read(const char *source, const char *built)
{
    if (!g_file_test(source, G_FILE_TEST_EXISTS))
        return g_strdup_printf("%s is missing", source);
    g_autofree char *name = g_path_get_basename(source);
    g_autofree char *path = g_strdup_printf("%s/%s.fault", built, name);
    g_autofree char *bytes = NULL;
    if (!g_file_get_contents(path, &bytes, NULL, NULL))
        return NULL;
    return build_fault_in(bytes, source);
}

char *build_fault_in(const char *output, const char *source)
{
    g_autofree char *words = g_utf8_make_valid(output, -1);
    g_autoptr(GRegex) first_error = g_regex_new("^.*error: .*$", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(first_error, words, 0, &match)
               ? g_match_info_fetch(match, 0)
               : g_strdup_printf("%s did not compile: %s", source, g_strstrip(words));
}
