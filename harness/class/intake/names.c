// Sorts files by their names.
#include "class/intake/names.h"

#include <string.h>

// What is added to a name: .txt, " (1)", "-2", "-UUID", " - Copy".
static const GRegex *decoration(void)
{
    static GRegex *regex;
    if (regex == NULL)
        regex = g_regex_new("(\\.txt|\\.cu(?=\\.(cu|c|cpp)$)|[ _+]*\\(\\d+\\)|-\\d+|"
                            "-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|"
                            "[ _+-]+copy([ _]\\d+)?)(?=(\\.[a-z+]+)*$)",
                            0, 0, NULL);
    return regex;
}

char *plain_name(const char *path)
{
    enum { MOST_DECORATIONS = 4 };
    const char *slash = strrchr(path, '/');
    char *name = g_strstrip(g_utf8_strdown(slash != NULL ? slash + 1 : path, -1));
    for (int i = 0; i < MOST_DECORATIONS; i++) {
        char *shorter = g_regex_replace_literal(decoration(), name, -1, 0, "", 0, NULL);
        g_free(name);
        name = shorter;
    }
    return g_strdelimit(name, " -+", '_');
}

NameKind name_kind(const char *name)
{
    // A plain name spells .c++ as .c__.
    static const char *const code[] = {".c", ".cc", ".cp", ".cpp", ".cxx", ".c__", ".cuda", NULL};
    static const char *const headers[] = {".h",   ".hh",  ".hpp", ".hxx", ".h__", ".cuh",
                                          ".inc", ".inl", ".ipp", ".tpp", ".def", NULL};
    static const char *const furniture[] = {
        ".o",     ".obj", ".a",   ".so",   ".exe", ".out", ".ptx",  ".cubin", ".log", ".ini",
        ".cmake", ".sh",  ".yml", ".yaml", ".pgm", ".ppm", ".json", ".db",    NULL};
    static const char *const furniture_names[] = {"readme",     "readme.md", "license", "makefile",
                                                  "cmakelists", "workbook",  NULL};
    const char *ending = strrchr(name, '.');
    if (ending != NULL && g_str_equal(ending, ".cu"))
        return NAME_CUDA;
    if (*name == '.' || g_strv_contains(furniture_names, name))
        return NAME_FURNITURE;
    if (ending == NULL)
        return NAME_BARE;
    if (g_strv_contains(code, ending))
        return NAME_CODE;
    if (g_strv_contains(headers, ending))
        return NAME_HEADER;
    return g_strv_contains(furniture, ending) ? NAME_FURNITURE : NAME_OTHER;
}

static bool has_any_part(const char *path, const char *const *parts)
{
    for (; *parts != NULL; parts++)
        if (g_str_has_prefix(path, *parts + 1) || strstr(path, *parts) != NULL)
            return true;
    return false;
}

static bool is_among_stubs(const char *path)
{
    return strstr(path, "/stub/") != NULL &&
           g_regex_match_simple("(^|/)grading/([^/]+/)?stub/", path, 0, 0);
}

bool path_is_litter(const char *path)
{
    return is_among_stubs(path) ||
           has_any_part(path,
                        (const char *[]){"/__MACOSX/", "/._", "/.DS_Store", "/.git/", "/.workbook/",
                                         "/.history/", "/.vs/", "/.cache/", "/.Trash",
                                         "/CMakeFiles/", "/.ipynb_checkpoints/", NULL});
}

bool path_is_build_product(const char *path)
{
    return g_regex_match_simple("(^|/)(cmake-)?build([-_][^/]*)?/", path, 0, 0);
}

bool path_is_the_workbooks(const char *path)
{
    return has_any_part(path,
                        (const char *[]){"/tests/", "/harness/", "/docs/", "/grading/", "/.ci/",
                                         "/.devcontainer/", "/.github/", "/.vscode/", NULL}) ||
           g_regex_match_simple("(^|/)solutions/\\d+[a-z]?_[^/]+/", path, 0, 0);
}
