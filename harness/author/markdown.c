// Reads just enough Markdown to follow a lesson's links, and to find its lists.
#include "author/markdown.h"

#include "base/source.h"

#include <string.h>

#define FENCE "^[ \\t]*((`|~)\\2{2,})[^`\\n]*\\n(?s:.*?)(?:^[ \\t]*\\1\\2*[ \\t]*$|\\z)"
#define COMMENT "<!--(?s:.*?)-->"
#define CODE_SPAN "(?<!`)(`+)(?!`)(?:[^\\n]|\\n(?!\\n))*?(?<!`)\\1(?!`)"
#define HEADING "^ {0,3}#{1,6}[ \\t]+(.*?)(?:[ \\t]+#+)?[ \\t]*$"
#define ITEM "^[-*+] +(.*(?:\\n +\\S.*)*)"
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

char *markdown_words(const char *text)
{
    GString *words = g_string_new(NULL);
    for (const char *at = text; *at != '\0'; at++) {
        const bool follows_word = words->len > 0 && words->str[words->len - 1] != ' ';
        if (g_ascii_isspace(*at) ? follows_word : *at != '*' && *at != '`')
            g_string_append_c(words, g_ascii_isspace(*at) ? ' ' : *at);
    }
    return g_strchomp(g_string_free(words, FALSE));
}

static void item_clear(void *item)
{
    g_free(((Item *)item)->words);
}

// Blanks all but the section that has this heading, which is kept with it.
static void keep_section(char *prose, const char *heading)
{
    g_autofree char *copy = g_strdup(prose);
    bool is_inside = false;
    char *at = prose;
    g_autoptr(GMatchInfo) match = match_all(HEADING "|\\z", copy);
    for (int start; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        for (g_match_info_fetch_pos(match, 0, &start, NULL); at < prose + start; at++)
            *at = is_inside || *at == '\n' ? *at : ' ';
        g_autofree char *found = g_match_info_fetch(match, 1);
        is_inside = g_strcmp0(found, heading) == 0;
    }
}

GArray *markdown_list(const char *page, const char *heading, const char *lead)
{
    GArray *items = g_array_new(FALSE, FALSE, sizeof(Item));
    g_array_set_clear_func(items, item_clear);
    g_autofree char *prose = blanked(page, FENCE "|" COMMENT);
    keep_section(prose, heading);
    g_autofree char *flat = g_strdelimit(g_strdup(prose), "\n", ' '); // a lead may be wrapped
    const char *found = strcasestr(flat, lead);
    if (found == NULL)
        return items;
    g_autoptr(GMatchInfo) match = match_all(ITEM, prose);
    for (int start, end, list_end = 0; g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_match_info_fetch_pos(match, 0, &start, &end);
        if (start < found - flat)
            continue;
        if (items->len > 0 && list_end + (int)strspn(flat + list_end, " ") < start)
            break;
        list_end = end;
        g_autofree char *text = g_match_info_fetch(match, 1);
        const Item item = {markdown_words(text), source_line_at(prose, prose + start)};
        g_array_append_val(items, item);
    }
    return items;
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
