// Reads folders and archives through one interface, and writes zips.
#include "base/walk.h"

#include "base/files.h"
#include "base/store.h"
#include "base/workspace.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { BLOCK_BYTES = 64 * 1024 };

bool path_is_archive(const char *path)
{
    static const char *const endings[] = {".zip", ".tar", ".tgz", ".gz",  ".bz2",
                                          ".xz",  ".zst", ".7z",  ".rar", NULL};
    const char *dot = strrchr(path, '.');
    g_autofree char *ending = g_ascii_strdown(dot != NULL ? dot : "", -1);
    return g_strv_contains(endings, ending);
}

bool path_escapes(const char *path)
{
    g_autofree char *enclosed = g_strconcat("/", path, "/", NULL);
    const bool names_drive = g_ascii_isalpha(path[0]) && g_str_has_prefix(path + 1, ":/");
    return path[0] == '/' || names_drive || strstr(enclosed, "/../") != NULL;
}

// A zip's names are UTF-8 or else, by its standard, code page 437.
static char *clean_path(const char *name, bool is_folder)
{
    g_autofree char *text = g_utf8_validate(name, -1, NULL)
                                ? g_strdup(name)
                                : g_convert(name, -1, "UTF-8", "CP437", NULL, NULL, NULL);
    if (text == NULL)
        text = g_utf8_make_valid(name, -1);
    const char *path = g_strdelimit(text, "\\", '/');
    while (g_str_has_prefix(path, "./"))
        path += 2;
    g_autofree char *composed = g_utf8_normalize(path, -1, G_NORMALIZE_NFC);
    const bool lacks_slash = is_folder && *composed != '\0' && !g_str_has_suffix(composed, "/");
    return g_strconcat(composed, lacks_slash ? "/" : "", NULL);
}

static WalkStep walk_below(const char *folder, size_t root_length, unsigned depth, Visitor *visit,
                           void *context)
{
    g_autoptr(GPtrArray) children = files_list(folder, "*");
    for (guint i = 0; i < children->len; i++) {
        const char *disk_path = children->pdata[i];
        GStatBuf status = {0};
        g_lstat(disk_path, &status);
        EntryKind kind = S_ISREG(status.st_mode) ? ENTRY_FILE : ENTRY_LINK;
        if (S_ISDIR(status.st_mode))
            kind = depth < WALK_MAX_FOLDER_DEPTH && access(disk_path, R_OK | X_OK) == 0
                       ? ENTRY_FOLDER
                       : ENTRY_UNREADABLE;
        g_autofree char *path = clean_path(disk_path + root_length + 1, S_ISDIR(status.st_mode));
        const Entry entry = {path, kind, (uint64_t)status.st_size, disk_path, NULL};
        WalkStep step = visit(&entry, context);
        if (step == WALK_ON && kind == ENTRY_FOLDER)
            step = walk_below(disk_path, root_length, depth + 1, visit, context);
        if (step == WALK_STOP)
            return WALK_STOP;
    }
    return WALK_ON;
}

bool walk_folder(const char *folder, Visitor *visit, void *context, GError **error)
{
    g_autofree char *root = g_canonicalize_filename(folder, NULL);
    if (access(root, R_OK | X_OK) != 0)
        return store_fail("read", root, error);
    walk_below(root, strlen(root), 0, visit, context);
    return true;
}

static bool archive_fail(struct archive *archive, GError **error)
{
    const char *reason = archive_error_string(archive);
    g_autofree char *text = g_utf8_make_valid(reason != NULL ? reason : "it is damaged", -1);
    g_set_error_literal(error, WORKBOOK_ERROR, 0, g_strstrip(text));
    return false;
}

static WalkStep visit_header(struct archive *archive, struct archive_entry *header, Visitor *visit,
                             void *context)
{
    const char *name = archive_entry_pathname(header);
    const mode_t type = archive_entry_filetype(header);
    g_autofree char *path = clean_path(name != NULL ? name : "(unreadable name)", type == AE_IFDIR);
    EntryKind kind = ENTRY_LINK;
    if (g_str_has_suffix(path, "/"))
        kind = ENTRY_FOLDER;
    else if (type == AE_IFREG && archive_entry_hardlink(header) == NULL)
        kind = ENTRY_FILE;
    const Entry entry = {path, kind, (uint64_t)archive_entry_size(header), NULL, archive};
    return *path != '\0' ? visit(&entry, context) : WALK_ON;
}

bool walk_archive(const char *path, Visitor *visit, void *context, GError **error)
{
    struct archive *archive = archive_read_new();
    // Only by its index, which a download that was cut short lacks: read as a stream, such a zip
    // may just end early, and the last students with it.
    archive_read_support_format_zip_seekable(archive);
    archive_read_support_format_tar(archive);
    archive_read_support_format_7zip(archive);
    archive_read_support_format_rar(archive);
    archive_read_support_format_rar5(archive);
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    int status = archive_read_open_filename(archive, path, BLOCK_BYTES);
    while (status == ARCHIVE_OK || status == ARCHIVE_WARN) {
        struct archive_entry *header = NULL;
        status = archive_read_next_header(archive, &header);
        if ((status == ARCHIVE_OK || status == ARCHIVE_WARN) &&
            visit_header(archive, header, visit, context) == WALK_STOP)
            status = ARCHIVE_EOF;
    }
    const bool finished = status == ARCHIVE_EOF || archive_fail(archive, error);
    archive_read_free(archive);
    return finished;
}

// Counts what arrives, for an entry may lie about its size. Gives it to `array`, or else `file`.
static bool entry_copy(const Entry *entry, uint64_t most_bytes, GByteArray *array, FILE *file,
                       GError **error)
{
    const int fd = entry->archive ? -1 : open(entry->disk_path, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    uint64_t total = 0;
    ssize_t length = entry->archive != NULL || fd >= 0 ? 1 : -1;
    while (length > 0 && MAX(total, entry->size) <= most_bytes) {
        guint8 block[BLOCK_BYTES];
        length = fd >= 0 ? read(fd, block, sizeof block)
                         : archive_read_data(entry->archive, block, sizeof block);
        if (length <= 0)
            break;
        total += (uint64_t)length;
        if (array != NULL)
            g_byte_array_append(array, block, (guint)length);
        else if (fwrite(block, (size_t)length, 1, file) != 1)
            break; // the caller finds the stream's error
    }
    if (length < 0 && entry->archive != NULL)
        archive_fail(entry->archive, error);
    else if (length < 0)
        g_set_error_literal(error, WORKBOOK_ERROR, 0, g_strerror(errno));
    else if (MAX(total, entry->size) > most_bytes)
        g_set_error(error, WORKBOOK_ERROR, 0, "it is over the limit of %u MB",
                    (unsigned)(most_bytes >> 20));
    if (fd >= 0)
        close(fd);
    return length >= 0 && MAX(total, entry->size) <= most_bytes;
}

GByteArray *entry_read(const Entry *entry, uint64_t most_bytes, GError **error)
{
    g_autoptr(GByteArray) bytes = g_byte_array_sized_new(1);
    return entry_copy(entry, most_bytes, bytes, NULL, error) ? g_steal_pointer(&bytes) : NULL;
}

bool entry_save(const Entry *entry, uint64_t most_bytes, const char *path, GError **error)
{
    FILE *file = fopen(path, "wbe");
    if (file == NULL)
        return store_fail("write", path, error);
    const bool copied = entry_copy(entry, most_bytes, NULL, file, error);
    const bool written = ferror(file) == 0;
    const bool closed = fclose(file) == 0;
    return copied && ((written && closed) || store_fail("write", path, error));
}

typedef struct {
    struct archive *zip;
    GError *error;
} Zipping;

static WalkStep add_to_zip(const Entry *entry, void *context)
{
    Zipping *zipping = context;
    if (entry->kind != ENTRY_FILE)
        return g_str_equal(entry->path, ".git/") ? WALK_SKIP_FOLDER : WALK_ON;
    g_autoptr(GByteArray) bytes = entry_read(entry, G_MAXINT, &zipping->error);
    if (bytes == NULL)
        return WALK_STOP;
    struct archive_entry *header = archive_entry_new();
    archive_entry_set_pathname(header, entry->path);
    const bool runs = g_file_test(entry->disk_path, G_FILE_TEST_IS_EXECUTABLE);
    archive_entry_set_mode(header, AE_IFREG | (runs ? 0755 : 0644));
    archive_entry_set_size(header, bytes->len);
    archive_entry_set_mtime(header, g_get_real_time() / G_USEC_PER_SEC, 0);
    if (archive_write_header(zipping->zip, header) < ARCHIVE_WARN ||
        archive_write_data(zipping->zip, bytes->data, bytes->len) < 0)
        archive_fail(zipping->zip, &zipping->error);
    archive_entry_free(header);
    return zipping->error == NULL ? WALK_ON : WALK_STOP;
}

bool zip_folder(const char *folder, const char *zip_path, GError **error)
{
    g_autofree char *unique = g_uuid_string_random();
    g_autofree char *partial = g_strconcat(zip_path, ".", unique, NULL);
    Zipping zipping = {.zip = archive_write_new()};
    archive_write_set_format_zip(zipping.zip);
    if (archive_write_open_filename(zipping.zip, partial) != ARCHIVE_OK)
        store_fail("write", zip_path, &zipping.error);
    else if (walk_folder(folder, add_to_zip, &zipping, &zipping.error) && zipping.error == NULL &&
             archive_write_close(zipping.zip) != ARCHIVE_OK)
        archive_fail(zipping.zip, &zipping.error);
    archive_write_free(zipping.zip);
    if (zipping.error == NULL && g_rename(partial, zip_path) != 0)
        store_fail("write", zip_path, &zipping.error);
    if (zipping.error == NULL)
        return true;
    g_remove(partial);
    g_propagate_error(error, zipping.error);
    return false;
}
