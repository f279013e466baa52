// Keeps what is costly to work out again, under a hash of all that it depends on. The cache is
// $WORKBOOK_CACHE, or .workbook/cache. Removing it, or being unable to write it, loses nothing.
#pragma once

#include "grade/workspace.h"

// A key for `purpose`, from a fingerprint and `sources` (of Source; may be NULL). The caller frees
// it.
char *cache_key(const char *purpose, const char *fingerprint, const GPtrArray *sources);

// The entry's path, to read or to write by renaming. Marks an existing entry as lately used.
char *cache_path(const Workspace *workspace, const char *key);

// Removes the entries unused for longest, past a fixed number.
void cache_trim(const Workspace *workspace);
