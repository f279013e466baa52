// Commits a staged handout to the students' repository.
#include "class/handout/release.h"

#include "base/files.h"
#include "base/scratch.h"
#include "base/store.h"
#include "base/tool.h"
#include "class/handout/survey.h"
#include "course/exercises.h"

#include <glib/gstdio.h>
#include <string.h>

static bool git(const char *folder, const char *const *argv, GError **error)
{
    g_autofree char *output = tool_run(folder, argv, error);
    return output != NULL;
}

// A folder with no manifest must be empty, or a repository with no history.
static json_t *read_manifest(const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, HANDOUT_MANIFEST, NULL);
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

static bool install(const Release *release, const char *staged, GError **error)
{
    const char *name = NULL;
    const json_t *may_change = NULL;
    json_object_foreach (release->files, name, may_change) {
        g_autofree char *from = g_build_filename(staged, name, NULL);
        g_autofree char *to = g_build_filename(release->folder, name, NULL);
        if ((json_is_true(may_change) || !g_file_test(to, G_FILE_TEST_EXISTS)) &&
            !store_copy(from, to, error))
            return false;
    }
    return true;
}

// Stages what was written, and removes what the last release wrote and this one has not.
static bool stage_changes(const Release *release, GError **error)
{
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, "git", "update-index", "--add", "--remove", "--", NULL);
    const char *path = NULL;
    const json_t *is_ours = NULL;
    g_autoptr(GPtrArray) stale = survey_stale_files(release);
    for (guint i = 0; i < stale->len; i++) {
        g_autofree char *whole = g_build_filename(release->folder, stale->pdata[i], NULL);
        g_remove(whole);
        g_strv_builder_add(command, stale->pdata[i]);
    }
    json_object_foreach (release->files, path, is_ours)
        g_strv_builder_add(command, path);
    g_auto(GStrv) argv = g_strv_builder_end(command);
    return git(release->folder, (const char *const *)argv, error);
}

// With these, `workbook update` tells a student's edits in a copy that has lost the history.
static json_t *staged_ids(const char *folder, GError **error)
{
    g_autofree char *listing = tool_run(
        folder, (const char *[]){"git", "-c", "core.quotePath=off", "ls-files", "-s", NULL}, error);
    if (listing == NULL)
        return NULL;
    json_t *ids = json_object();
    g_auto(GStrv) lines = g_strsplit(listing, "\n", -1);
    for (size_t i = 0; lines[i] != NULL; i++) {
        enum { MODE, ID, STAGE, PATH, WORDS };
        g_auto(GStrv) words = g_strsplit_set(lines[i], " \t", WORDS);
        if (!g_str_equal(words[PATH], HANDOUT_MANIFEST))
            json_object_set_new(ids, words[PATH], json_string(words[ID]));
    }
    return ids;
}

// Where it is published, for forks and copies of a template. A password or token stays behind.
static json_t *published_address(const char *folder)
{
    g_autofree char *url =
        tool_run(folder, (const char *[]){"git", "config", "remote.origin.url", NULL}, NULL);
    if (url == NULL)
        return NULL;
    g_autoptr(GRegex) credentials = g_regex_new("^(https?://)[^/]*@", G_REGEX_CASELESS, 0, NULL);
    g_autofree char *address = strchr(url, ':') == NULL
                                   ? g_canonicalize_filename(url, folder)
                                   : g_regex_replace(credentials, url, -1, 0, "\\1", 0, NULL);
    return json_string(address);
}

static bool write_manifest(const Release *release, const char *names, GError **error)
{
    json_t *ids = staged_ids(release->folder, error);
    if (ids == NULL)
        return false;
    json_t *files = json_array();
    const char *path = NULL;
    const json_t *is_ours = NULL;
    json_object_foreach (release->files, path, is_ours) {
        if (json_is_true(is_ours))
            json_array_append_new(files, json_string(path));
    }
    g_autoptr(json_t) manifest =
        json_pack("{ss so* so so}", "chapters", names, "address",
                  published_address(release->folder), "files", files, "ids", ids);
    g_autofree char *manifest_path = g_build_filename(release->folder, HANDOUT_MANIFEST, NULL);
    return store_json(manifest_path, manifest, error) &&
           git(release->folder,
               (const char *[]){"git", "update-index", "--add", HANDOUT_MANIFEST, NULL}, error);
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
    if (!git(folder, (const char *const *)argv, error))
        return NULL;
    g_autoptr(json_t) address = published_address(folder);
    return g_strdup_printf(
        "Committed \"%s\". Push it, and students get it with `./workbook update`.%s", subject,
        address != NULL
            ? ""
            : "\nIf they will fork it or use it as a template, first add the remote `origin` and "
              "run this again: their copies then know where the course is.");
}

static char *stage_and_commit(const Handout *handout, const char *staged, const char *folder,
                              json_t *manifest, GError **error)
{
    g_autoptr(GHashTable) stubs = handout_stage(handout, staged, error);
    if (stubs == NULL)
        return NULL;
    g_autofree char *names = exercises_join(handout->exercises);
    g_autoptr(json_t) files = json_object();
    Release release = {folder, stubs, manifest, files};
    const char *const init[] = {"git", "-c", "init.defaultBranch=main", "init", "--quiet", NULL};
    // The manifest goes first, so that a release that is cut short can be run again.
    g_autofree char *manifest_path = g_build_filename(folder, HANDOUT_MANIFEST, NULL);
    if (!survey_release(&release, staged, error) || !store_json(manifest_path, manifest, error) ||
        !git(folder, init, error) || !install(&release, staged, error) ||
        !stage_changes(&release, error) || !write_manifest(&release, names, error))
        return NULL;
    return commit(folder, names, error);
}

char *handout_release(Handout handout, const GPtrArray *all, const char *folder, GError **error)
{
    g_autoptr(json_t) manifest = read_manifest(folder, error);
    if (manifest == NULL)
        return NULL;
    g_autofree char *names = exercises_join(handout.exercises);
    g_autofree char *list = g_strjoin(",", names, store_text(manifest, "chapters"), NULL);
    g_autoptr(GPtrArray) released = exercises_select(all, list, error);
    if (released == NULL) {
        g_prefix_error(error, "an exercise that was released must stay in the course, but ");
        return NULL;
    }
    handout.exercises = released;
    Scratch *scratch = scratch_create(error);
    char *report =
        scratch != NULL ? stage_and_commit(&handout, scratch->path, folder, manifest, error) : NULL;
    scratch_destroy(scratch);
    return report;
}
