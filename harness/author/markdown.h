// The headings and links of a page in GitHub's Markdown. What is in a code fence is neither.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char *target; // as it is written: "../../docs/glossary.md#warp"
    unsigned line;
} Link;

// The caller frees them with g_strfreev.
char **markdown_headings(const char *page);

// Of Link.
GArray *markdown_links(const char *page);

// Whether "#" and `anchor` lead somewhere on the page.
bool markdown_has_anchor(const char *page, const char *anchor);
