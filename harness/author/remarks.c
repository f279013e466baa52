// Writes and counts the remarks of `workbook check`.
#include "author/remarks.h"

#include "report/wording.h"

#define DETAIL_INDENT "      "

static const char *const prefixes[] = {
    [REMARK_HOLDS] = "  ok: ",
    [REMARK_NOTE] = "  note: ",
    [REMARK_UNCHECKED] = "  not checked: ",
    [REMARK_UNJUDGED] = "  not judged: ",
    [REMARK_PROBLEM] = "",
};

void remark(GString *remarks, RemarkKind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *printable = printable_text(g_strstrip(message));
    g_autoptr(GString) text = g_string_new(printable);
    g_string_replace(text, "\n", "\n" DETAIL_INDENT, 0);
    g_string_append_printf(remarks, "%s%s\n", prefixes[kind], text->str);
}

void remark_fault(GString *remarks, const char *fault)
{
    g_autoptr(GRegex) parts =
        g_regex_new("\\A(.*?)(?::(?: line )?(\\d+))?(?::\\d+)?(?:: | (?=is missing))(.*)",
                    G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) found = g_regex_split(parts, fault, 0);
    if (g_strv_length(found) < 4)
        remark(remarks, REMARK_PROBLEM, "%s", fault);
    else
        remark(remarks, REMARK_PROBLEM, "%s:%s: %s%s", found[1], *found[2] ? found[2] : "1",
               g_str_has_prefix(found[3], "is missing") ? "this file " : "", found[3]);
}

void remarks_count(const char *remarks, unsigned counts[REMARK_KINDS])
{
    g_auto(GStrv) lines = g_strsplit(remarks, "\n", -1);
    for (char **line = lines; *line != NULL; line++) {
        RemarkKind kind = 0;
        while (!g_str_has_prefix(*line, prefixes[kind]))
            kind++;
        counts[kind] += **line != '\0' && !g_str_has_prefix(*line, DETAIL_INDENT);
    }
}
