// Turns a quote into a regular expression, and splices text.
#include "author/quote.h"

#include "base/workspace.h"

#include <string.h>

static GRegex *regex_for(const char *quote, GError **error)
{
    g_auto(GStrv) words = g_strsplit_set(quote, " \t\n", -1);
    g_autoptr(GString) pattern = g_string_new(NULL);
    const char *gap = "";
    for (char **word = words; *word != NULL; word++) {
        if (g_str_equal(*word, "...")) {
            gap = ".*?";
        } else if (**word != '\0') {
            g_autofree char *escaped = g_regex_escape_string(*word, -1);
            g_string_append_printf(pattern, "%s%s", gap, escaped);
            gap = "\\s+";
        }
    }
    if (pattern->len == 0) {
        g_set_error(error, WORKBOOK_ERROR, 0, "this quotes no code");
        return NULL;
    }
    if (g_str_equal(gap, ".*?"))
        g_string_append(pattern, ".*[^\\n]"); // nothing follows, so to the end of the file
    return g_regex_new(pattern->str, G_REGEX_DOTALL | G_REGEX_RAW, 0, error);
}

bool quote_find(char *const *texts, const char *quote, Span *span, GError **error)
{
    g_autoptr(GRegex) regex = regex_for(quote, error);
    if (regex == NULL)
        return false;
    unsigned count = 0;
    for (size_t file = 0; texts[file] != NULL; file++) {
        for (int start = 0, end = 0; texts[file][start] != '\0'; start++) {
            g_autoptr(GMatchInfo) match = NULL;
            if (!g_regex_match_full(regex, texts[file], -1, start, 0, &match, NULL))
                break;
            g_match_info_fetch_pos(match, 0, &start, &end);
            *span = (Span){file, (size_t)start, (size_t)end};
            count++;
        }
    }
    g_autofree char *opening = g_strstrip(g_strndup(quote, strcspn(quote, "\n")));
    if (count == 0)
        g_set_error(error, WORKBOOK_ERROR, 0, "the code has no `%s`%s", opening,
                    strchr(quote, '\n') != NULL ? " with the lines that follow it here" : "");
    else if (count > 1)
        g_set_error(error, WORKBOOK_ERROR, 0, "the code has `%s` in %u places: quote more of it",
                    opening, count);
    return count == 1;
}

void span_replace(char **texts, Span span, const char *code)
{
    char *text = texts[span.file];
    const char *line = text + span.start;
    while (line > text && line[-1] != '\n')
        line--;
    g_autofree char *line_end = g_strdup_printf("\n%*s", (int)strspn(line, " "), "");
    g_autoptr(GString) indented = g_string_new(code);
    g_string_replace(indented, "\n", line_end, 0);
    texts[span.file] =
        g_strdup_printf("%.*s%s%s", (int)span.start, text, indented->str, text + span.end);
    g_free(text);
}
