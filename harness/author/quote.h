// Finds and replaces a piece of code by its words, so that an edit outlives changes around it.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    size_t file;       // an index into the texts
    size_t start, end; // in bytes
} Span;

// Finds `quote` in `texts`, which NULL ends. Any run of spaces and line ends matches any other, and
// the word `...` matches all up to what follows it. It is an error unless just one place matches.
bool quote_find(char *const *texts, const char *quote, Span *span, GError **error);

// The later lines of `code` are indented as far as the line on which the span starts.
void span_replace(char **texts, Span span, const char *code);
