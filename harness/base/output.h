// Writes a file that the user named. A slip of the keyboard must never cost them their work, so an
// output replaces only an empty file, or an earlier output of its own kind.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *name; // "a page that `grade` wrote"
    bool (*recognises)(const char *path, const void *context);
    const void *context;
} OutputKind;

// Ask before the work begins, so that a refusal comes at once.
bool output_may_replace(const char *path, OutputKind kind, GError **error);

// Whether the file's first kilobyte matches a regular expression. It serves as a `recognises`.
bool output_begins_like(const char *path, const void *pattern);

// Asks again, and then replaces the file in one step. A device or a pipe is written to.
bool output_write(const char *path, OutputKind kind, const char *text, GError **error);
