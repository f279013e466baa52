// Chooses the files of a folder that `workbook init` makes.
#include "update/layout.h"

#include "base/store.h"
#include "course/exercises.h"
#include "update/baseline.h"
#include "update/paths.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

#define LAUNCHER "workbook"
#define COMPILE_COMMANDS "compile_commands.json"

static void put_text(Snapshot *files, const char *path, VersionMode mode, const char *text)
{
    snapshot_put(files, path, version_create(mode, g_bytes_new(text, strlen(text))));
}

// In a checkout, the files of the same names hold someone's work.
static bool put_stubs(Snapshot *files, const Exercise *exercise, const GRegex *left_out,
                      GError **error)
{
    const char *const folder = "stub";
    g_autoptr(Snapshot) stubs = snapshot_create();
    if (!snapshot_read_tree(stubs, exercise->grading_folder, folder, left_out, error))
        return false;
    g_autoptr(GPtrArray) names = snapshot_paths(stubs, NULL);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *path =
            g_strconcat("chapters/", exercise->chapter, name + strlen(folder), NULL);
        Version *version = version_copy(snapshot_find(stubs, name));
        version->is_students = true;
        snapshot_put(files, path, version);
    }
    return true;
}

// A chapter comes whole, with all of its steps. What the home adds is the instructor's own, and
// stays there.
static bool put_chapters(Snapshot *files, const Workspace *workspace, const GPtrArray *exercises,
                         const GRegex *left_out, GError **error)
{
    g_autofree char *shared = g_build_filename(workspace->share, "chapters/", NULL);
    g_autoptr(GHashTable) chapters = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < exercises->len; i++) {
        const Exercise *exercise = exercises->pdata[i];
        g_autofree char *folder = g_build_filename("chapters", exercise->chapter, NULL);
        if (g_str_has_prefix(exercise->folder, shared) &&
            g_hash_table_add(chapters, exercise->chapter) &&
            !snapshot_read_tree(files, workspace->share, folder, left_out, error))
            return false;
    }
    g_autoptr(GPtrArray) all = exercises_load(workspace);
    for (guint i = 0; i < all->len; i++) {
        const Exercise *exercise = all->pdata[i];
        if (g_hash_table_contains(chapters, exercise->chapter) &&
            g_str_has_prefix(exercise->grading_folder, shared) &&
            !put_stubs(files, exercise, left_out, error))
            return false;
    }
    return true;
}

// So that `./workbook`, as the lessons write it, works there too.
static void put_launcher(Snapshot *files, const Workspace *workspace)
{
    g_autofree char *program = g_shell_quote(workspace->program);
    g_autofree char *script = g_strdup_printf("#!/bin/sh\n"
                                              "# Runs the workbook program on this folder.\n"
                                              "WORKBOOK_HOME=$(dirname \"$(readlink -f \"$0\")\")\n"
                                              "export WORKBOOK_HOME\n"
                                              "exec %s \"$@\"\n",
                                              program);
    put_text(files, LAUNCHER, MODE_PROGRAM, script);
}

static bool put_compile_commands(Snapshot *files, const Workspace *workspace, const char *home,
                                 GError **error)
{
    g_autofree char *source = g_build_filename(workspace->lib, COMPILE_COMMANDS, NULL);
    json_error_t problem;
    g_autoptr(json_t) entries = json_load_file(source, 0, &problem);
    if (entries == NULL) {
        g_set_error(error, WORKBOOK_ERROR, 0, "%s: %s", source, problem.text);
        return false;
    }
    for (size_t i = 0; i < json_array_size(entries); i++)
        json_object_set_new(json_array_get(entries, i), "directory", json_string(home));
    char *text = json_dumps(entries, JSON_INDENT(1));
    put_text(files, COMPILE_COMMANDS, MODE_PLAIN, text);
    free(text);
    return true;
}

Snapshot *layout_files(const Workspace *workspace, const GPtrArray *exercises, const char *home,
                       GError **error)
{
    // What only the grader reads, and what a build or an editor left.
    g_autoptr(GRegex) left_out =
        g_regex_new("/(grading|build|book|\\.[^/]*|[^/]*~)$", G_REGEX_RAW, 0, NULL);
    g_autoptr(Snapshot) files = snapshot_create();
    put_launcher(files, workspace);
    if (!put_chapters(files, workspace, exercises, left_out, error) ||
        !snapshot_read_tree(files, workspace->share, "common", left_out, error) ||
        !snapshot_read_tree(files, workspace->share, "docs", left_out, error) ||
        !put_compile_commands(files, workspace, home, error))
        return NULL;
    return g_steal_pointer(&files);
}

// Release 1.0 left no receipt in the folder, so the workbook carries one for it.
Snapshot *layout_baseline(const Workspace *workspace, const char *home, GError **error)
{
    g_auto(Receipt) receipt = receipt_load(home);
    if (receipt.files != NULL)
        return g_steal_pointer(&receipt.files);
    g_autofree char *path =
        g_build_filename(workspace->share, "harness/update/laid_out_by_1.0.json", NULL);
    g_auto(Receipt) first = receipt_load_file(path);
    g_autoptr(Snapshot) base = snapshot_create();
    g_autoptr(GPtrArray) paths =
        first.files ? snapshot_paths(first.files, NULL) : g_ptr_array_new();
    for (guint i = 0; i < paths->len; i++) {
        // A course file may have kept a chapter out, so a missing file was not always deleted.
        g_autofree char *whole = g_build_filename(home, paths->pdata[i], NULL);
        if (g_file_test(whole, G_FILE_TEST_EXISTS))
            snapshot_put(base, paths->pdata[i],
                         version_copy(snapshot_find(first.files, paths->pdata[i])));
    }
    // These two differ from one folder to the next.
    const char *const generated[] = {LAUNCHER, COMPILE_COMMANDS};
    for (size_t i = 0; i < G_N_ELEMENTS(generated); i++) {
        if (!snapshot_read_file(base, home, generated[i], error))
            return NULL;
        Version *version = snapshot_find(base, generated[i]);
        if (version != NULL)
            version->is_doubted = true;
    }
    return g_steal_pointer(&base);
}

GHashTable *layout_unedited(const Workspace *workspace)
{
    GHashTable *unedited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(Snapshot) given = layout_baseline(workspace, workspace->home, NULL);
    g_autoptr(Snapshot) disk = snapshot_create();
    g_autoptr(GPtrArray) paths = given != NULL ? snapshot_paths(given, NULL) : g_ptr_array_new();
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (snapshot_read_file(disk, workspace->home, path, NULL) &&
            versions_match(snapshot_find(disk, path), snapshot_find(given, path)))
            g_hash_table_add(unedited, g_strdup(path));
    }
    return unedited;
}

static gboolean is_doubted(G_GNUC_UNUSED void *path, void *version, G_GNUC_UNUSED void *context)
{
    return ((const Version *)version)->is_doubted;
}

bool layout_add_missing(const Workspace *workspace, const GPtrArray *exercises, const char *home,
                        LayoutCounts *counts, GError **error)
{
    g_autoptr(Snapshot) files = layout_files(workspace, exercises, home, error);
    g_autoptr(Snapshot) given = files != NULL ? layout_baseline(workspace, home, error) : NULL;
    if (given == NULL)
        return false;
    g_autoptr(GHashTable) chapters = snapshot_chapters(files);
    counts->chapters = g_hash_table_size(chapters);
    g_autoptr(GPtrArray) paths = snapshot_paths(files, NULL);
    for (guint i = 0; i < paths->len; i++) {
        const Version *version = snapshot_find(files, paths->pdata[i]);
        g_autofree char *whole = g_build_filename(home, paths->pdata[i], NULL);
        GStatBuf status;
        if (g_lstat(whole, &status) == 0)
            continue;
        if (!version_write(version, whole, error))
            return false;
        snapshot_put(given, paths->pdata[i], version_copy(version));
        counts->added_files++;
    }
    g_hash_table_foreach_remove(given, is_doubted, NULL);
    // A checkout's receipt is of another course.
    return counts->added_files == 0 || folder_is_checkout(home) ||
           receipt_save(home, NULL, given, error);
}
