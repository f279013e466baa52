// Small jobs on files and folders that GLib has no single call for.
#pragma once

#include <glib.h>
#include <stdbool.h>

// The paths of a folder's entries that match `pattern` ("*.h"), sorted. Empty if there is no
// folder.
GPtrArray *files_list(const char *folder, const char *pattern);

// By their bytes, so the same in every locale.
void files_sort(GPtrArray *paths);

// Whether two paths lead to one file or folder, through any links.
bool files_are_same(const char *one, const char *other);

// Removes a file, or a folder and all in it. It follows no link.
void files_remove(const char *path);

// Adds a text, or a file's name and bytes, to a hash, so that no two lists of them hash alike.
void hash_add_text(GChecksum *hash, const char *text);
void hash_add_file(GChecksum *hash, const char *path);
