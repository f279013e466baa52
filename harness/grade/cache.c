// Keeps what is costly to work out again.
#include "grade/cache.h"

#include "grade/files.h"
#include "report/result.h"

#include <glib/gstdio.h>
#include <utime.h>

enum { MAX_ENTRIES = 400 };

char *cache_key(const char *purpose, const char *fingerprint, const GPtrArray *sources)
{
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    hash_add_text(hash, purpose);
    hash_add_text(hash, fingerprint);
    for (guint i = 0; sources != NULL && i < sources->len; i++) {
        const Source *source = sources->pdata[i];
        hash_add_text(hash, source->name);
        hash_add_text(hash, source->text);
    }
    return g_strconcat("entry-", g_checksum_get_string(hash), NULL);
}

static char *cache_folder(const Workspace *workspace)
{
    const char *chosen = g_getenv("WORKBOOK_CACHE");
    char *folder = chosen != NULL && *chosen != '\0' ? g_canonicalize_filename(chosen, NULL)
                                                     : workspace_state_path(workspace, "cache");
    g_mkdir_with_parents(folder, 0700);
    return folder;
}

char *cache_path(const Workspace *workspace, const char *key)
{
    g_autofree char *folder = cache_folder(workspace);
    char *path = g_build_filename(folder, key, NULL);
    g_utime(path, NULL);
    return path;
}

static int64_t last_used(const char *path)
{
    GStatBuf status;
    return g_stat(path, &status) == 0 ? (int64_t)status.st_mtime : 0;
}

static int newest_first(const void *left, const void *right)
{
    const int64_t difference = last_used(*(char *const *)right) - last_used(*(char *const *)left);
    return (difference > 0) - (difference < 0);
}

void cache_trim(const Workspace *workspace)
{
    g_autofree char *folder = cache_folder(workspace);
    g_autoptr(GPtrArray) entries = files_list(folder, "entry-*");
    if (entries->len <= MAX_ENTRIES)
        return;
    g_ptr_array_sort(entries, newest_first);
    for (guint i = MAX_ENTRIES * 3 / 4; i < entries->len; i++)
        files_remove(entries->pdata[i]);
}
