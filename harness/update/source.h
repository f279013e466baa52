// Where a newer course comes from.
#pragma once

#include "update/snapshot.h"

// The remote's name or the address to ask when the student has named none, or NULL. The caller
// frees it.
char *source_default(const char *home, bool is_clone);

// After a fetch: whether the remote may be the student's own, which no newer course reaches.
bool source_seems_own(const char *home, const char *source);

// A folder with no repository of its own.
bool source_is_plain_folder(const char *source);

// Fetches the course's branch into `repository`, and returns its commit. It adds to `earlier` (of
// char) the commits at which the branch is known to have been. The caller frees the result.
char *source_fetch(const char *repository, const char *source, GPtrArray *earlier, GError **error);

// Each fails unless what it reads is a workbook.
Snapshot *source_read_commit(const char *repository, const char *commit, const char *source,
                             GError **error);
Snapshot *source_read_folder(const char *source, GError **error);
