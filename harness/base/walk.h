// Visits the entries of a folder or an archive. Nothing is ever unpacked under an entry's name.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { WALK_MAX_FOLDER_DEPTH = 40 };

typedef enum {
    ENTRY_FILE,
    ENTRY_FOLDER,
    ENTRY_LINK,       // or a device, or a pipe
    ENTRY_UNREADABLE, // a folder that is too deep, or closed to this user
} EntryKind;

typedef struct {
    const char *path; // composed UTF-8, with forward slashes; a folder's ends in one
    EntryKind kind;
    uint64_t size;           // as the entry claims
    const char *disk_path;   // in a folder
    struct archive *archive; // in an archive
} Entry;

typedef enum { WALK_ON, WALK_SKIP_FOLDER, WALK_STOP } WalkStep;
typedef WalkStep Visitor(const Entry *entry, void *context);

// Each returns false if the whole cannot be read. An archive's folders cannot be skipped.
bool walk_folder(const char *folder, Visitor *visit, void *context, GError **error);
bool walk_archive(const char *path, Visitor *visit, void *context, GError **error);

// Each reads the entry that is being visited, and refuses one of over `most_bytes`.
GByteArray *entry_read(const Entry *entry, uint64_t most_bytes, GError **error);
bool entry_save(const Entry *entry, uint64_t most_bytes, const char *path, GError **error);

// Whether the name is an archive's, and whether unpacking the path would leave the folder.
bool path_is_archive(const char *path);
bool path_escapes(const char *path);

// Zips all that is in `folder`, but for .git.
bool zip_folder(const char *folder, const char *zip_path, GError **error);
