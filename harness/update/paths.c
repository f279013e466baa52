// Sorts a course's paths into kinds.
#include "update/paths.h"

#include "base/walk.h"

#include <string.h>

static bool matches(const char *pattern, const char *path)
{
    return g_regex_match_simple(pattern, path, G_REGEX_RAW, 0);
}

char *path_chapter(const char *path)
{
    const char *end =
        g_str_has_prefix(path, "chapters/") ? strchr(strchr(path, '/') + 1, '/') : NULL;
    return end != NULL ? g_strndup(path, (gsize)(end - path)) : NULL;
}

GHashTable *snapshot_chapters(Snapshot *snapshot)
{
    GHashTable *chapters = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) paths = snapshot_paths(snapshot, NULL);
    for (guint i = 0; i < paths->len; i++) {
        char *chapter = path_chapter(paths->pdata[i]);
        if (chapter != NULL)
            g_hash_table_add(chapters, chapter);
    }
    return chapters;
}

// A path under `start` that ends with `end`, or NULL.
static const char *find_path(Snapshot *snapshot, const char *start, const char *end)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, snapshot);
    for (void *path; g_hash_table_iter_next(&each, &path, NULL);)
        if (g_str_has_prefix(path, start) && g_str_has_suffix(path, end))
            return path;
    return NULL;
}

const Version *snapshot_find_stub(Snapshot *course, const char *path)
{
    g_autofree char *chapter = path_chapter(path);
    if (chapter == NULL || strstr(path, "/grading/") != NULL)
        return NULL;
    g_autofree char *grading = g_strconcat(chapter, "/grading", NULL);
    g_autofree char *end = g_strconcat("/stub", path + strlen(chapter), NULL);
    g_autofree char *of_main = g_strconcat(grading, end, NULL);
    const char *stub =
        snapshot_find(course, of_main) != NULL ? of_main : find_path(course, grading, end);
    return stub != NULL ? snapshot_find(course, stub) : NULL;
}

bool path_is_students(const char *path, Snapshot *course)
{
    // A contract has a copy among the stubs too, but the cases need the course's version of it.
    if (matches("^chapters/[^/_]+_([^/]+)/\\1\\.h$", path))
        return false;
    const Version *version = snapshot_find(course, path);
    return g_str_has_prefix(path, "chapters/") && strstr(path, "/grading/") == NULL &&
           (g_str_has_suffix(path, ".cu") || snapshot_find_stub(course, path) != NULL ||
            (version != NULL && version->is_students));
}

bool path_is_prose(const char *path)
{
    return matches("(\\.md|(?<!CMakeLists)\\.txt)$", path);
}

bool path_is_machinery(const char *path, Snapshot *course)
{
    g_autoptr(GRegex) regex =
        g_regex_new("^chapters/[^/]+/grading/(\\d+[a-z]_[^/]+/)?", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, path, 0, &match))
        return g_str_has_prefix(path, "harness/");
    g_autofree char *grading_folder = g_match_info_fetch(match, 0);
    return find_path(course, grading_folder, "") != NULL;
}

bool path_is_the_courses(const char *path)
{
    return !path_escapes(path) && !matches("(^|/)(?i)\\.git(/|$)|^\\.workbook(/|$)", path);
}

bool folder_has(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

bool folder_is_checkout(const char *folder)
{
    return folder_has(folder, "CMakeLists.txt") && folder_has(folder, "harness");
}
