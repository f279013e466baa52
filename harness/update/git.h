// Reads and writes a git repository through git's plumbing, which no setting of a user's alters.
#pragma once

#include "update/snapshot.h"

// The arguments after "git".
#define GIT(...) ((const char *const[]){__VA_ARGS__, NULL})

// Each returns what git printed, or NULL with its complaint as the error. `input` may be NULL.
GBytes *git_bytes(const char *folder, const char *const *arguments, GBytes *input, GError **error);
char *git_text(const char *folder, const char *const *arguments, GError **error); // trimmed
bool git_succeeds(const char *folder, const char *const *arguments, GError **error);

// The lines that git printed; none if it failed.
char **git_lines(const char *folder, const char *const *arguments);

bool git_is_ancestor(const char *folder, const char *older, const char *newer);

// The paths that have a conflict in the index.
char **git_conflicts(const char *folder);

// The names of the files in a commit or, for NULL, in the index. No bytes are read.
Snapshot *git_list(const char *folder, const char *commit, GError **error);

// Reads the bytes of those of `paths` that the snapshot has; of all, for NULL.
bool git_load(const char *folder, Snapshot *snapshot, const GPtrArray *paths, GError **error);

// Adds to the set `released` (see baseline.h) each version of each file in a commit's history.
bool git_add_history(const char *folder, const char *commit, GHashTable *released, GError **error);

// Merges two texts that grew from `base`. NULL if they conflict, or if git is not installed.
GBytes *git_merge_texts(GBytes *base, GBytes *mine, GBytes *newer);

// Gives each path its version in `changes`, where NULL removes it: in the index, or in a new tree
// that starts as HEAD's.
bool git_change_index(const char *folder, Snapshot *changes, GError **error);
char *git_changed_tree(const char *folder, Snapshot *changes, GError **error);
