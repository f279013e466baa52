// Keeps what one run of a compiler made, and what it said. That depends on nothing of the
// grader's, so it outlasts a change to it, and only the link is done again.
#pragma once

#include "build/spec.h"

// The key for what `command` makes of one of the spec's sources, or NULL if that is not to be kept.
// The caller frees it.
char *products_key(const BuildSpec *spec, const char *const *command, const Source *compiled);

// Puts the files back in `folder`. Returns what the compiler said, or NULL if nothing is kept.
char *products_restore(const Workspace *workspace, const char *key, const char *folder);

// `patterns` are relative to `folder`, as in "kept0/*.ptx", and NULL ends them.
void products_keep(const Workspace *workspace, const char *key, const char *folder,
                   const char *const *patterns, const char *output);
