// Small jobs on files and folders that GLib has no single call for.
#include "base/files.h"

#include <ftw.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static int compare_paths(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

void files_sort(GPtrArray *paths)
{
    g_ptr_array_sort(paths, compare_paths);
}

GPtrArray *files_list(const char *folder, const char *pattern)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries != NULL && (name = g_dir_read_name(entries)) != NULL;)
        if (g_pattern_match_simple(pattern, name))
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    files_sort(paths);
    return paths;
}

bool files_are_same(const char *one, const char *other)
{
    struct stat first, second;
    return stat(one, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *place)
{
    remove(path);
    return 0; // go on: removing the rest is still worth it
}

void files_remove(const char *path)
{
    enum { OPEN_FOLDERS = 16 };
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static void hash_add_bytes(GChecksum *hash, const char *bytes, gsize length)
{
    const uint64_t prefix = length;
    g_checksum_update(hash, (const guchar *)&prefix, sizeof prefix);
    if (length > 0)
        g_checksum_update(hash, (const guchar *)bytes, (gssize)length);
}

void hash_add_text(GChecksum *hash, const char *text)
{
    hash_add_bytes(hash, text, text != NULL ? strlen(text) : 0);
}

void hash_add_file(GChecksum *hash, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *bytes = NULL;
    gsize length = 0;
    g_file_get_contents(path, &bytes, &length, NULL); // a missing file hashes as an empty one
    hash_add_text(hash, name);
    hash_add_bytes(hash, bytes, length);
}
