// One version of a course's files: in a commit, in git's index or in a folder.
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { SNAPSHOT_MOST_MEGABYTES = 512, SNAPSHOT_MOST_DEPTH = 40 };

// Git's own values.
typedef enum {
    MODE_PLAIN = 0100644,
    MODE_PROGRAM = 0100755,
    MODE_LINK = 0120000,
    MODE_SUBMODULE = 0160000,
} VersionMode;

// One version of one file.
typedef struct {
    VersionMode mode;
    char *id;      // git's SHA-1 of it, with a text's CRLF read as LF
    char *object;  // its name in the repository; NULL if it is not from there
    GBytes *bytes; // a link's are its target; NULL where only the id is known
    // In the version that the student started from: this one may already hold work of theirs.
    bool is_doubted;
    bool is_students; // for a course that has no stubs to tell by
} Version;

// Each takes `bytes`.
Version *version_create(VersionMode mode, GBytes *bytes);
void version_set_bytes(Version *version, GBytes *bytes);

Version *version_named(VersionMode mode, const char *id, const char *object);
Version *version_copy(const Version *version);
void version_destroy(Version *version);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Version, version_destroy)

// NULL stands for no file. The first lets line ends and the executable bit differ.
bool versions_match(const Version *one, const Version *other);
bool versions_are_identical(const Version *one, const Version *other);

// A text with each CRLF made LF, or the reverse. What is not text is returned as it is.
GBytes *text_with_line_ends(GBytes *bytes, bool is_crlf);
bool text_is_crlf(GBytes *bytes);

// Maps a path, relative to the workbook's folder, to its Version.
typedef GHashTable Snapshot;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Snapshot, g_hash_table_unref)

Snapshot *snapshot_create(void);
Snapshot *snapshot_copy(Snapshot *snapshot);
Version *snapshot_find(Snapshot *snapshot, const char *path);
void snapshot_put(Snapshot *snapshot, const char *path, Version *version); // takes the version

// The paths that are in either, sorted. `other` may be NULL.
GPtrArray *snapshot_paths(Snapshot *one, Snapshot *other);

// Adds `folder`/`path` if it is a file or a link. Fails only if it is there and cannot be read.
bool snapshot_read_file(Snapshot *snapshot, const char *folder, const char *path, GError **error);

// Adds `folder`/`path` and all under it, but for the paths that match `left_out`. It follows links.
bool snapshot_read_tree(Snapshot *snapshot, const char *folder, const char *path,
                        const GRegex *left_out, GError **error);

// Makes the folders above `path`, and puts the version there in one step.
bool version_write(const Version *version, const char *path, GError **error);
