// Tells an earlier release's files from the work of an instructor or a student.
#include "class/handout/survey.h"

#include "base/store.h"
#include "base/tool.h"
#include "base/walk.h"
#include "base/workspace.h"

#include <string.h>

typedef struct {
    Release *release;
    GString *in_the_way; // a line for each file that must not be replaced
} Survey;

// Once released these never change, so that `git pull` cannot conflict with anyone's edits. A
// mended stub arrives among the stubs, where `workbook reset` finds it.
static bool is_written_once(const Release *release, const char *path)
{
    return g_hash_table_contains(release->stubs, path) || g_str_equal(path, "README.md");
}

static bool is_the_same(const char *one, const char *other)
{
    g_autofree char *first = NULL;
    g_autofree char *second = NULL;
    gsize first_size = 0, second_size = 0;
    return g_file_get_contents(one, &first, &first_size, NULL) &&
           g_file_get_contents(other, &second, &second_size, NULL) && first_size == second_size &&
           memcmp(first, second, first_size) == 0;
}

// NULL unless the folder's own repository has the file in its last commit.
static char *committed_id(const char *folder, const char *path)
{
    g_autofree char *name = g_strconcat("HEAD:", path, NULL);
    return tool_run(folder,
                    (const char *[]){"git", "--git-dir=.git", "rev-parse", "--verify", name, NULL},
                    NULL);
}

static bool is_listed(const json_t *paths, const char *path)
{
    for (size_t i = 0; i < json_array_size(paths); i++)
        if (g_strcmp0(json_string_value(json_array_get(paths, i)), path) == 0)
            return true;
    return false;
}

// Whether the last release wrote the file, and it has no edit that git lacks. With neither history
// nor ids, as in a copy of release 1.0's handout, only the manifest's list can tell.
static bool is_replaceable(const Release *release, const char *path)
{
    if (!is_listed(json_object_get(release->manifest, "files"), path))
        return false;
    const char *released = store_text(json_object_get(release->manifest, "ids"), path);
    g_autofree char *committed = committed_id(release->folder, path);
    g_autofree char *id =
        tool_run(release->folder, (const char *[]){"git", "hash-object", "--", path, NULL}, NULL);
    return id != NULL && ((released == NULL && committed == NULL) || g_strcmp0(id, released) == 0 ||
                          g_strcmp0(id, committed) == 0);
}

// A student's file that git does not have may hold someone's answer, which must not go out either.
static bool is_fit_to_release(const Release *release, const char *path)
{
    g_autofree char *whole = g_build_filename(release->folder, path, NULL);
    g_autofree char *stub =
        g_build_filename(release->folder, g_hash_table_lookup(release->stubs, path), NULL);
    return g_str_equal(path, "README.md") || is_the_same(whole, stub);
}

static WalkStep survey_file(const Entry *entry, void *context)
{
    const Survey *survey = context;
    Release *release = survey->release;
    if (entry->kind != ENTRY_FILE)
        return WALK_ON;
    const bool is_once = is_written_once(release, entry->path);
    g_autofree char *committed = is_once ? committed_id(release->folder, entry->path) : NULL;
    if (committed != NULL)
        return WALK_ON;
    json_object_set_new(release->files, entry->path, json_boolean(!is_once));
    g_autofree char *path = g_build_filename(release->folder, entry->path, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK) &&
        !is_the_same(path, entry->disk_path) &&
        !(is_once ? is_fit_to_release : is_replaceable)(release, entry->path))
        g_string_append_printf(survey->in_the_way, "\n  %s", entry->path);
    return WALK_ON;
}

GPtrArray *survey_stale_files(const Release *release)
{
    GPtrArray *paths = g_ptr_array_new();
    const json_t *old_files = json_object_get(release->manifest, "files");
    for (size_t i = 0; i < json_array_size(old_files); i++) {
        const char *path = json_string_value(json_array_get(old_files, i));
        if (path != NULL && !path_escapes(path) && json_object_get(release->files, path) == NULL)
            g_ptr_array_add(paths, (char *)path);
    }
    return paths;
}

bool survey_release(Release *release, const char *staged, GError **error)
{
    g_autoptr(GString) in_the_way = g_string_new(NULL);
    if (!walk_folder(staged, survey_file, &(Survey){release, in_the_way}, error))
        return false;
    g_autoptr(GPtrArray) stale = survey_stale_files(release);
    for (guint i = 0; i < stale->len; i++) {
        g_autofree char *path = g_build_filename(release->folder, stale->pdata[i], NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS) && !is_replaceable(release, stale->pdata[i]))
            g_string_append_printf(in_the_way, "\n  %s", (char *)stale->pdata[i]);
    }
    if (in_the_way->len > 0)
        g_set_error(error, WORKBOOK_ERROR, 0,
                    "nothing was released. These files in %s are not as a release left them, and "
                    "would be lost. Move them away, or undo their changes:%s",
                    release->folder, in_the_way->str);
    return in_the_way->len == 0;
}
