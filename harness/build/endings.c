// In -G code a function's closing brace has a `.loc` of its own, which each `return` jumps past.
#include "build/endings.h"

#include "report/build_warnings.h"

#include <string.h>

// That `.loc`, the function's last, with nothing after it but the way out.
static const char closing_brace[] =
    "^\\t\\.loc\\t(\\d+) (\\d+) [1-9]\\d*\\n(?=(?:\\$\\w+:\\n|\\n)*+\\t(?:bra\\.uni|st\\.param)"
    "(?:(?!\\t\\.loc|\\t+call|\\}).*\\n)*+\\})";

static bool is_warned_of(const char *ptx, const GMatchInfo *place, const GPtrArray *warnings)
{
    g_autofree char *file = g_match_info_fetch(place, 1);
    g_autofree char *line = g_match_info_fetch(place, 2);
    for (guint i = 0; i < warnings->len; i++) {
        const Warning *warning = warnings->pdata[i];
        if (!warning_is_of_missing_return(warning) ||
            warning->line != g_ascii_strtoull(line, NULL, 10))
            continue;
        g_autofree char *name = g_regex_escape_string(warning->file, -1);
        g_autofree char *entry = g_strdup_printf("\\.file\\s+%s \"(?:.*/)?%s\"", file, name);
        if (g_regex_match_simple(entry, ptx, G_REGEX_RAW, 0))
            return true;
    }
    return false;
}

// A kernel may end on the same line, and destructors run at the brace after a `return` too.
static bool ends_only_without_value(const char *ptx, const char *place)
{
    const char *start = g_strrstr_len(ptx, place - ptx, "\n{\n");
    const char *end = strstr(place, "\n}");
    if (start == NULL || end == NULL)
        return false;
    g_autofree char *body = g_strndup(start, (size_t)(end - start));
    return strstr(body, "[func_retval0") != NULL &&
           !g_regex_match_simple("D[012]Ev\\b", body, G_REGEX_RAW, 0);
}

char *endings_trap(const char *ptx, const GPtrArray *warnings)
{
    bool is_needed = false;
    for (guint i = 0; i < warnings->len; i++)
        is_needed |= warning_is_of_missing_return(warnings->pdata[i]);
    if (!is_needed)
        return g_strdup(ptx);
    g_autoptr(GRegex) regex = g_regex_new(closing_brace, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) place = NULL;
    GString *trapped = g_string_new(NULL);
    int copied = 0;
    for (g_regex_match(regex, ptx, 0, &place); g_match_info_matches(place);
         g_match_info_next(place, NULL)) {
        int end = 0;
        g_match_info_fetch_pos(place, 0, NULL, &end);
        if (!is_warned_of(ptx, place, warnings) || !ends_only_without_value(ptx, ptx + end))
            continue;
        g_string_append(g_string_append_len(trapped, ptx + copied, end - copied), "\ttrap;\n");
        copied = end;
    }
    return g_string_free(g_string_append(trapped, ptx + copied), FALSE);
}
