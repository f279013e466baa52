// Which of the user's files a compiler read, for sources that are compiled where they lie.
#pragma once

#include "build/spec.h"

// Reads the rule that the compiler wrote at `rule_path`, and keeps its list under `key`. False if
// it cannot, or if one of the files has changed since the compiler `started`, in microseconds.
bool dependencies_keep(const Workspace *workspace, const Build *build, const char *key,
                       const char *rule_path, int64_t started);

// A key that also holds the present bytes of the files kept under `key`; NULL if no list is kept.
// The caller frees it.
char *dependencies_key(const Workspace *workspace, const char *key);
