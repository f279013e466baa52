// The headings, links and lists of a page in GitHub's Markdown. What is in a code fence is none.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char *target; // as it is written: "../../docs/glossary.md#warp"
    unsigned line;
} Link;

typedef struct {
    char *words; // on one line, and without the marks for code and emphasis
    unsigned line;
} Item;

// The caller frees them with g_strfreev.
char **markdown_headings(const char *page);

// Of Link.
GArray *markdown_links(const char *page);

// Of Item: the first bulleted list that follows the words `lead`, in any case, in the section that
// has this heading. The heading may be the lead itself.
GArray *markdown_list(const char *page, const char *heading, const char *lead);

// Text as an Item has it. The caller frees it.
char *markdown_words(const char *text);

// Whether "#" and `anchor` lead somewhere on the page.
bool markdown_has_anchor(const char *page, const char *anchor);
