// Puts anyone's text in a web page.
#include "report/html_parts.h"

#include "report/wording.h"

#include <string.h>

void html_append_text(GString *page, const char *text)
{
    g_autofree char *printable = printable_text(text);
    g_autofree char *escaped = g_markup_escape_text(printable, -1);
    g_string_append(page, escaped);
}

void html_append_prose(GString *page, const char *text)
{
    g_auto(GStrv) pieces = g_strsplit(text, "`", -1);
    for (size_t i = 0; pieces[i]; i++) {
        const bool is_quoted = i % 2 == 1;
        if (is_quoted)
            g_string_append(page, pieces[i + 1] ? "<code>" : "`");
        html_append_text(page, pieces[i]);
        if (is_quoted && pieces[i + 1])
            g_string_append(page, "</code>");
    }
}

void html_append_between(GString *page, const char *opening, const char *text, const char *closing)
{
    if (!text || !*text)
        return;
    g_string_append(page, opening);
    html_append_prose(page, text);
    g_string_append(page, closing);
}

const char *html_finding_tone(const Finding *finding)
{
    return finding_is_error(finding) ? "bad" : "warn";
}
