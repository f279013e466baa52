// Updates a git clone: its branch, its index and its files.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

// Whether `home` is the top of a repository that has a commit. Fails if git cannot tell.
bool clone_inspect(const char *home, bool *is_clone, GError **error);

// What was committed stays committed, and what was staged stays staged. Nothing is rewritten: the
// branch moves forward, by a merge commit if it has commits of its own.
bool clone_update(const char *home, const char *source, FILE *out, GError **error);
