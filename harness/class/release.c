// Commits a staged handout to the students' repository.
#include "class/handout.h"

#include "class/store.h"
#include "class/tool.h"
#include "class/walk.h"
#include "grade/files.h"
#include "grade/scratch.h"

#include <glib/gstdio.h>

// Lists what a release wrote, so that the next leaves the instructor's own additions alone.
#define MANIFEST ".handout.json"

typedef struct {
    const char *folder;
    const GPtrArray *chapters;
    json_t *files; // a set of paths
    GError *error;
} Release;

static bool git(const char *folder, const char *const *argv, GError **error)
{
    g_autofree char *output = tool_run(folder, argv, error);
    return output != NULL;
}

// A folder with no manifest must be empty, or a repository with no history.
static json_t *read_manifest(const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, MANIFEST, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return store_load_json(path, error);
    g_autoptr(GPtrArray) entries = files_list(folder, "*");
    if (entries->len == 0 ||
        (entries->len == 1 && g_str_has_suffix(entries->pdata[0], "/.git") &&
         !git(folder, (const char *[]){"git", "rev-parse", "--verify", "HEAD", NULL}, NULL)))
        return json_object();
    g_set_error(error, WORKBOOK_ERROR, 0, "%s is neither empty nor an earlier handout", folder);
    return NULL;
}

// Once released these never change, so that `git pull` cannot conflict with anyone's edits. A
// mended stub arrives in grading/stub/, where `workbook reset` finds it.
static bool is_written_once(const Release *release, const char *path)
{
    for (guint i = 0; i < release->chapters->len; i++) {
        const Chapter *chapter = release->chapters->pdata[i];
        for (char **file = chapter->files; *file != NULL; file++) {
            g_autofree char *own = g_build_filename("chapters", chapter->name, *file, NULL);
            if (g_str_equal(path, own))
                return true;
        }
    }
    return g_str_equal(path, "README.md");
}

static WalkStep install(const Entry *entry, void *context)
{
    Release *release = context;
    if (entry->kind != ENTRY_FILE)
        return WALK_ON;
    g_autofree char *path = g_build_filename(release->folder, entry->path, NULL);
    // What lies in an old student's file here might be the instructor's trial of the exercise.
    if (is_written_once(release, entry->path) && g_file_test(path, G_FILE_TEST_EXISTS) &&
        git(release->folder,
            (const char *[]){"git", "ls-files", "--error-unmatch", entry->path, NULL}, NULL))
        return WALK_ON;
    json_object_set_new(release->files, entry->path,
                        json_boolean(!is_written_once(release, entry->path)));
    return store_copy(entry->disk_path, path, &release->error) ? WALK_ON : WALK_STOP;
}

// Stages what was written, and removes what the last release wrote and this one has not.
static bool stage_changes(const Release *release, json_t *old_files, GError **error)
{
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, "git", "update-index", "--add", "--remove", "--", MANIFEST,
                            NULL);
    const char *path = NULL;
    const json_t *is_ours = NULL;
    for (size_t i = 0; i < json_array_size(old_files); i++) {
        path = json_string_value(json_array_get(old_files, i));
        if (path == NULL || path_escapes(path) || json_object_get(release->files, path) != NULL)
            continue;
        g_autofree char *stale = g_build_filename(release->folder, path, NULL);
        g_remove(stale);
        g_strv_builder_add(command, path);
    }
    json_object_foreach (release->files, path, is_ours)
        g_strv_builder_add(command, path);
    g_auto(GStrv) argv = g_strv_builder_end(command);
    return git(release->folder, (const char *const *)argv, error);
}

static bool write_manifest(const Release *release, const char *names, GError **error)
{
    json_t *files = json_array();
    const char *path = NULL;
    const json_t *is_ours = NULL;
    json_object_foreach (release->files, path, is_ours) {
        if (json_is_true(is_ours))
            json_array_append_new(files, json_string(path));
    }
    g_autoptr(json_t) manifest = json_pack("{ss so}", "chapters", names, "files", files);
    g_autofree char *manifest_path = g_build_filename(release->folder, MANIFEST, NULL);
    return store_json(manifest_path, manifest, error);
}

static char *commit(const char *folder, const char *names, GError **error)
{
    if (git(folder, (const char *[]){"git", "diff", "--cached", "--quiet", NULL}, NULL))
        return g_strdup("Nothing has changed since the last release.");
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add(command, "git");
    if (!git(folder, (const char *[]){"git", "var", "GIT_COMMITTER_IDENT", NULL}, NULL))
        g_strv_builder_add_many(command, "-c", "user.name=workbook", "-c",
                                "user.email=workbook@example.invalid", NULL);
    g_autofree char *subject = g_strconcat("Release ", names, NULL);
    g_strv_builder_add_many(command, "commit", "--quiet", "-m", subject, NULL);
    g_auto(GStrv) argv = g_strv_builder_end(command);
    return git(folder, (const char *const *)argv, error)
               ? g_strdup_printf("Committed \"%s\". Push it, and students get it with `git pull`.",
                                 subject)
               : NULL;
}

static char *install_and_commit(const char *staged, const char *folder, const GPtrArray *chapters,
                                json_t *manifest, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < chapters->len; i++)
        g_string_append_printf(names, "%s%s", i > 0 ? ", " : "",
                               ((const Chapter *)chapters->pdata[i])->name);
    const char *const init[] = {"git", "-c", "init.defaultBranch=main", "init", "--quiet", NULL};
    // The manifest goes first, so that a release that is cut short can be run again.
    g_autofree char *manifest_path = g_build_filename(folder, MANIFEST, NULL);
    if (!store_json(manifest_path, manifest, error) || !git(folder, init, error))
        return NULL;
    g_autoptr(json_t) files = json_object();
    Release release = {folder, chapters, files, NULL};
    if (!walk_folder(staged, install, &release, error))
        return NULL;
    if (release.error != NULL) {
        g_propagate_error(error, release.error);
        return NULL;
    }
    if (!write_manifest(&release, names->str, error) ||
        !stage_changes(&release, json_object_get(manifest, "files"), error))
        return NULL;
    return commit(folder, names->str, error);
}

char *handout_release(const Workspace *workspace, const Course *course, const GPtrArray *all,
                      const GPtrArray *chapters, const char *folder, GError **error)
{
    g_autoptr(json_t) manifest = read_manifest(folder, error);
    if (manifest == NULL)
        return NULL;
    g_autoptr(GString) list = g_string_new(store_text(manifest, "chapters"));
    for (guint i = 0; i < chapters->len; i++)
        g_string_append_printf(list, ",%s", ((const Chapter *)chapters->pdata[i])->name);
    g_autoptr(GPtrArray) released = chapters_select(all, list->str, error);
    if (released == NULL) {
        g_prefix_error(error, "a chapter that was released must stay in the course, but ");
        return NULL;
    }
    Scratch *scratch = scratch_create(error);
    char *report = NULL;
    if (scratch != NULL && handout_stage(workspace, course, released, scratch->path, error))
        report = install_and_commit(scratch->path, folder, released, manifest, error);
    scratch_destroy(scratch);
    return report;
}
