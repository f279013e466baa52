// The lines that git leaves in a file when two people changed the same part of it.
#pragma once

#include <glib.h>
#include <stdbool.h>

// A regular expression for a marker, from its first character.
#define CONFLICT_MARKER "(?:(?:<{7}|>{7}|\\|{7})(?: |\\r?$)|={7} *\\r?$)"

// What to say after the file's name and the line's number.
#define CONFLICT_ADVICE                                                                            \
    "git left conflict markers here. Keep the lines of one version, and delete the other's and "   \
    "the markers"

bool conflict_marks_line(const char *line);

// For settings, in which no other line can look like a marker. Fails, naming the line, at the
// first.
bool conflict_is_absent(const char *text, GError **error);
