// Reads, compares and writes the versions of files.
#include "update/snapshot.h"

#include "base/files.h"
#include "base/store.h"
#include "base/workspace.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

GBytes *text_with_line_ends(GBytes *bytes, bool is_crlf)
{
    gsize size = 0;
    const char *text = g_bytes_get_data(bytes, &size);
    if (size == 0 || memchr(text, '\0', size) != NULL)
        return g_bytes_ref(bytes);
    GString *changed = g_string_sized_new(size);
    for (gsize i = 0; i < size; i++) {
        if (text[i] == '\r' && i + 1 < size && text[i + 1] == '\n')
            continue;
        if (text[i] == '\n' && is_crlf)
            g_string_append_c(changed, '\r');
        g_string_append_c(changed, text[i]);
    }
    return g_string_free_to_bytes(changed);
}

bool text_is_crlf(GBytes *bytes)
{
    gsize size = 0;
    const char *text = g_bytes_get_data(bytes, &size);
    return size > 0 && memmem(text, size, "\r\n", 2) != NULL;
}

void version_set_bytes(Version *version, GBytes *bytes)
{
    g_autoptr(GBytes) text = text_with_line_ends(bytes, false);
    gsize size = 0;
    const guchar *data = g_bytes_get_data(text, &size);
    g_autofree char *header = g_strdup_printf("blob %zu", size);
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA1);
    g_checksum_update(hash, (const guchar *)header, (gssize)strlen(header) + 1);
    g_checksum_update(hash, data, (gssize)size);
    g_free(version->id);
    g_bytes_unref(version->bytes);
    version->id = g_strdup(g_checksum_get_string(hash));
    version->bytes = bytes;
}

Version *version_named(VersionMode mode, const char *id, const char *object)
{
    Version *version = g_new0(Version, 1);
    *version = (Version){.mode = mode, .id = g_strdup(id), .object = g_strdup(object)};
    return version;
}

Version *version_create(VersionMode mode, GBytes *bytes)
{
    Version *version = version_named(mode, NULL, NULL);
    version_set_bytes(version, bytes);
    return version;
}

Version *version_copy(const Version *version)
{
    Version *copy = version_named(version->mode, version->id, version->object);
    copy->bytes = version->bytes != NULL ? g_bytes_ref(version->bytes) : NULL;
    copy->is_doubted = version->is_doubted;
    copy->is_students = version->is_students;
    return copy;
}

void version_destroy(Version *version)
{
    if (version == NULL)
        return;
    g_free(version->id);
    g_free(version->object);
    g_bytes_unref(version->bytes);
    g_free(version);
}

bool versions_match(const Version *one, const Version *other)
{
    if (one == NULL || other == NULL)
        return one == other;
    return (one->mode == MODE_LINK) == (other->mode == MODE_LINK) &&
           g_str_equal(one->id, other->id);
}

bool versions_are_identical(const Version *one, const Version *other)
{
    if (one == NULL || other == NULL || one->object == NULL || other->object == NULL)
        return versions_match(one, other);
    return one->mode == other->mode && g_str_equal(one->object, other->object);
}

Snapshot *snapshot_create(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)version_destroy);
}

static void put_copy(void *path, void *version, void *snapshot)
{
    snapshot_put(snapshot, path, version_copy(version));
}

Snapshot *snapshot_copy(Snapshot *snapshot)
{
    Snapshot *copy = snapshot_create();
    g_hash_table_foreach(snapshot, put_copy, copy);
    return copy;
}

Version *snapshot_find(Snapshot *snapshot, const char *path)
{
    return g_hash_table_lookup(snapshot, path);
}

void snapshot_put(Snapshot *snapshot, const char *path, Version *version)
{
    g_hash_table_insert(snapshot, g_strdup(path), version);
}

GPtrArray *snapshot_paths(Snapshot *one, Snapshot *other)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    GHashTableIter entries;
    void *path = NULL;
    g_hash_table_iter_init(&entries, one);
    while (g_hash_table_iter_next(&entries, &path, NULL))
        g_ptr_array_add(paths, g_strdup(path));
    g_hash_table_iter_init(&entries, other != NULL ? other : one);
    while (g_hash_table_iter_next(&entries, &path, NULL))
        if (!g_hash_table_contains(one, path))
            g_ptr_array_add(paths, g_strdup(path));
    files_sort(paths);
    return paths;
}

static bool read_entry(Snapshot *snapshot, const char *path, const char *whole, mode_t kind,
                       GError **error)
{
    char *bytes = NULL;
    gsize size = 0;
    VersionMode mode = kind & S_IXUSR ? MODE_PROGRAM : MODE_PLAIN;
    if (S_ISLNK(kind)) {
        bytes = g_file_read_link(whole, error);
        if (bytes == NULL)
            return false;
        size = strlen(bytes);
        mode = MODE_LINK;
    } else if (!S_ISREG(kind)) {
        return true;
    } else if (!g_file_get_contents(whole, &bytes, &size, error)) {
        return false;
    }
    snapshot_put(snapshot, path, version_create(mode, g_bytes_new_take(bytes, size)));
    return true;
}

bool snapshot_read_file(Snapshot *snapshot, const char *folder, const char *path, GError **error)
{
    g_autofree char *whole = g_build_filename(folder, path, NULL);
    GStatBuf status;
    if (g_lstat(whole, &status) != 0)
        return errno == ENOENT || errno == ENOTDIR || store_fail("read", whole, error);
    return read_entry(snapshot, path, whole, status.st_mode, error);
}

typedef struct {
    Snapshot *snapshot;
    const char *folder;
    const GRegex *left_out;
    gint64 bytes_left;
} Reading;

static bool read_tree(Reading *reading, const char *path, unsigned depth, GError **error)
{
    g_autofree char *whole = g_build_filename(reading->folder, path, NULL);
    GStatBuf status;
    if (g_stat(whole, &status) != 0)
        return (depth > 0 && errno == ENOENT) || store_fail("read", whole, error);
    reading->bytes_left -= status.st_size;
    if (reading->bytes_left < 0 || depth > SNAPSHOT_MOST_DEPTH) {
        g_set_error(error, WORKBOOK_ERROR, 0, "%s holds over %d MB, or folders over %d deep",
                    reading->folder, SNAPSHOT_MOST_MEGABYTES, SNAPSHOT_MOST_DEPTH);
        return false;
    }
    if (!S_ISDIR(status.st_mode))
        return read_entry(reading->snapshot, path, whole, status.st_mode, error);
    g_autoptr(GDir) entries = g_dir_open(whole, 0, error);
    for (const char *name; entries != NULL && (name = g_dir_read_name(entries)) != NULL;) {
        g_autofree char *child = g_build_filename(path, name, NULL);
        if (!g_regex_match(reading->left_out, child, 0, NULL) &&
            !read_tree(reading, child, depth + 1, error))
            return false;
    }
    return entries != NULL;
}

bool snapshot_read_tree(Snapshot *snapshot, const char *folder, const char *path,
                        const GRegex *left_out, GError **error)
{
    Reading reading = {snapshot, folder, left_out, (gint64)SNAPSHOT_MOST_MEGABYTES << 20};
    return read_tree(&reading, path, 0, error);
}

static bool write_link(const char *target, const char *path, GError **error)
{
    g_autofree char *name = g_uuid_string_random();
    g_autofree char *partial = g_strconcat(path, ".", name, NULL);
    return (symlink(target, partial) == 0 && g_rename(partial, path) == 0) ||
           store_fail("write", path, error);
}

bool version_write(const Version *version, const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (!store_folder(folder, error))
        return false;
    gsize size = 0;
    const char *data = g_bytes_get_data(version->bytes, &size);
    if (version->mode == MODE_LINK) {
        g_autofree char *target = g_strndup(data, size);
        return write_link(target, path, error);
    }
    const bool is_program = version->mode == MODE_PROGRAM;
    if (!g_file_set_contents_full(path, size > 0 ? data : "", (gssize)size,
                                  G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                  is_program ? 0777 : 0666, error))
        return false;
    // Newer GLibs keep the mode of the file that was there. Some drives have no modes to change.
    GStatBuf status;
    if (g_stat(path, &status) == 0 && is_program != ((status.st_mode & S_IXUSR) != 0)) {
        const mode_t for_readers = (status.st_mode & 0444) >> 2;
        chmod(path, is_program ? status.st_mode | for_readers : status.st_mode & 0666);
    }
    return true;
}
