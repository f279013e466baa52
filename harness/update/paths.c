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

char *path_stub(const char *path)
{
    g_autofree char *chapter = path_chapter(path);
    return chapter ? g_strconcat(chapter, "/grading/stub", path + strlen(chapter), NULL) : NULL;
}

bool path_is_exercise(const char *path, Snapshot *course)
{
    // A contract has a copy among the stubs too, but the cases need the course's version of it.
    if (matches("^chapters/.._([^/]+)/\\1\\.h$", path))
        return false;
    g_autofree char *stub = path_stub(path);
    const Version *version = snapshot_find(course, path);
    return stub != NULL && strstr(path, "/grading/") == NULL &&
           (g_str_has_suffix(path, ".cu") || snapshot_find(course, stub) != NULL ||
            (version != NULL && version->is_exercise));
}

bool path_is_prose(const char *path)
{
    return matches("(\\.md|(?<!CMakeLists)\\.txt)$", path);
}

bool path_is_machinery(const char *path, GHashTable *chapters)
{
    g_autofree char *chapter = path_chapter(path);
    if (chapter == NULL)
        return g_str_has_prefix(path, "harness/");
    return g_hash_table_contains(chapters, chapter) &&
           g_str_has_prefix(path + strlen(chapter), "/grading/");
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
