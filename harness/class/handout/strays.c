// Follows names outwards from a chapter's own parts.
#include "class/handout/strays.h"

#include "base/files.h"
#include "base/source.h"
#include "base/walk.h"

#include <stdio.h>
#include <string.h>

#define PART                                                                                       \
    "\\A(README\\.md|CMakeLists\\.txt|main\\.c|grading/([^/]+/)?"                                  \
    "(stub/[^/]+|(exercise|chapter|hints)\\.ini|(cases|call)\\.c|textbook_counts\\.json))\\z"

static WalkStep add_path(const Entry *entry, void *paths)
{
    if (entry->kind == ENTRY_FILE)
        g_ptr_array_add(paths, g_strdup(entry->path));
    return WALK_ON;
}

// By its own name, or by that of its folder in the chapter: "recipes/".
static bool is_named(const char *path, const char *texts)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *folder = g_strndup(path, strcspn(path, "/") + 1);
    return strstr(texts, name) != NULL ||
           (!g_str_equal(folder, "grading/") && strstr(texts, folder) != NULL);
}

bool strays_remove(const char *folder, GError **error)
{
    g_autoptr(GPtrArray) doubtful = g_ptr_array_new_with_free_func(g_free);
    if (!walk_folder(folder, add_path, doubtful, error))
        return false;
    g_autoptr(GString) texts = g_string_new(NULL);
    for (guint i = 0; i < doubtful->len;) {
        const char *path = doubtful->pdata[i++];
        if (!g_regex_match_simple(PART, path, G_REGEX_RAW, 0) && !is_named(path, texts->str))
            continue;
        g_autofree char *whole = g_build_filename(folder, path, NULL);
        g_autofree char *text = source_read(whole, NULL);
        // A stub stands for its copy beside the lesson.
        g_string_append_printf(texts, "%s\n%s\n", strrchr(whole, '/') + 1, text ? text : "");
        g_ptr_array_remove_index(doubtful, i - 1);
        i = 0; // it may name one that was passed over
    }
    g_autofree char *chapter = g_path_get_basename(folder);
    for (guint i = 0; i < doubtful->len; i++) {
        g_autofree char *whole = g_build_filename(folder, doubtful->pdata[i], NULL);
        fprintf(stderr, "Left out, since no lesson or code names it: chapters/%s/%s\n", chapter,
                (const char *)doubtful->pdata[i]);
        files_remove(whole);
    }
    return true;
}
