// Reads just enough Markdown to follow a lesson's links.
#include "author/markdown.h"

#include "base/source.h"

#include <string.h>

#define FENCE "^[ \\t]*((`|~)\\2{2,})[^`\\n]*\\n(?s:.*?)(?:^[ \\t]*\\1\\2*[ \\t]*$|\\z)"
#define COMMENT "<!--(?s:.*?)-->"
#define CODE_SPAN "(?<!`)(`+)(?!`)(?:[^\\n]|\\n(?!\\n))*?(?<!`)\\1(?!`)"
#define HEADING "^ {0,3}#{1,6}[ \\t]+(.*?)(?:[ \\t]+#+)?[ \\t]*$"
// In `[text](target "title")`, or in `[name]: target`.
#define TARGET                                                                                     \
    "(?:\\]\\(\\s*|^ {0,3}\\[[^]^\\n][^]\\n]*\\]:[ \\t]*)"                                         \
    "(?|<([^>\\n]+)>|((?:[^\\s()]|\\([^\\s()]*\\))+))"

static GMatchInfo *match_all(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    GMatchInfo *match = NULL;
    g_regex_match(regex, text, 0, &match);
    return match;
}

// Lines keep their numbers.
static char *blanked(const char *text, const char *pattern)
{
    char *copy = g_strdup(text);
    g_autoptr(GMatchInfo) match = match_all(pattern, text);
    for (int start, end; g_match_info_matches(match); g_match_info_next(match, NULL))
        for (g_match_info_fetch_pos(match, 0, &start, &end); start < end; start++)
            copy[start] = copy[start] == '\n' ? '\n' : ' ';
    return copy;
}

char **markdown_headings(const char *page)
{
    g_autofree char *prose = blanked(page, FENCE "|" COMMENT);
    GPtrArray *headings = g_ptr_array_new();
    g_autoptr(GMatchInfo) match = match_all(HEADING, prose);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL))
        g_ptr_array_add(headings, g_match_info_fetch(match, 1));
    g_ptr_array_add(headings, NULL);
    return (char **)g_ptr_array_free(headings, FALSE);
}

static void link_clear(void *link)
{
    g_free(((Link *)link)->target);
}

GArray *markdown_links(const char *page)
{
    g_autofree char *prose = blanked(page, FENCE "|" COMMENT);
    g_autofree char *words = blanked(prose, CODE_SPAN);
    GArray *links = g_array_new(FALSE, FALSE, sizeof(Link));
    g_array_set_clear_func(links, link_clear);
    g_autoptr(GMatchInfo) match = match_all(TARGET, words);
    for (int start; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_match_info_fetch_pos(match, 1, &start, NULL);
        const Link link = {g_match_info_fetch(match, 1), source_line_at(words, words + start)};
        g_array_append_val(links, link);
    }
    return links;
}

static char *anchor_of(const char *heading)
{
    GString *anchor = g_string_new(NULL);
    for (const char *at = heading; *at != '\0'; at = g_utf8_next_char(at)) {
        const gunichar letter = g_unichar_tolower(g_utf8_get_char(at));
        if (g_unichar_isalnum(letter) || letter == '-' || letter == '_' || letter == ' ')
            g_string_append_unichar(anchor, letter == ' ' ? '-' : letter);
    }
    return g_string_free(anchor, FALSE);
}

bool markdown_has_anchor(const char *page, const char *anchor)
{
    g_auto(GStrv) headings = markdown_headings(page);
    g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char **heading = headings; *heading != NULL; heading++) {
        g_autofree char *plain = anchor_of(*heading);
        // A heading that comes again gets -1, then -2.
        bool is_new = g_hash_table_add(anchors, g_strdup(plain));
        for (unsigned repeat = 1; !is_new; repeat++)
            is_new = g_hash_table_add(anchors, g_strdup_printf("%s-%u", plain, repeat));
    }
    g_autofree char *escaped = g_regex_escape_string(anchor, -1);
    g_autofree char *in_html = g_strdup_printf("<\\w+ [^>]*\\b(id|name)=\"%s\"", escaped);
    return g_hash_table_contains(anchors, anchor) ||
           g_regex_match_simple(in_html, page, G_REGEX_RAW, 0);
}
