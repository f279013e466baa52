// Tells which kind of folder the student has, and updates those that are not clones.
#include "update/update.h"

#include "base/files.h"
#include "base/scratch.h"
#include "base/source.h"
#include "base/store.h"
#include "base/walk.h"
#include "course/settings_load.h"
#include "update/apply.h"
#include "update/baseline.h"
#include "update/clone.h"
#include "update/git.h"
#include "update/layout.h"
#include "update/paths.h"
#include "update/source.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

// The receipt is written last. Until it is, another run plans from the same base.
static bool update_files(const char *home, Snapshot *base, Snapshot *newer, const char *source,
                         const char *remembered, FILE *out, GError **error)
{
    g_autoptr(GPtrArray) actions = plan_folder(home, base, newer, error);
    if (actions == NULL)
        return false;
    if (!apply_actions(home, actions, NULL, out, error) ||
        !receipt_save(home, remembered, newer, error))
        return fail_part_way(error);
    print_summary(actions, base, source, out);
    return true;
}

static gboolean is_in_other_chapter(void *path, G_GNUC_UNUSED void *version, void *chapters)
{
    g_autofree char *chapter = path_chapter(path);
    return chapter != NULL && !g_hash_table_contains(chapters, chapter);
}

// A chapter of the instructor's own may have the name of one that is new in the workbook.
static void leave_own_chapters(const char *home, Snapshot *base, Snapshot *newer)
{
    g_autoptr(GHashTable) given = snapshot_chapters(base);
    g_autoptr(GPtrArray) paths = snapshot_paths(newer, NULL);
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *chapter = path_chapter(paths->pdata[i]);
        if (chapter == NULL || g_hash_table_contains(given, chapter))
            continue;
        g_autofree char *grading = g_build_filename(home, chapter, "grading", NULL);
        if (settings_mark_folder(grading))
            g_hash_table_remove(newer, paths->pdata[i]);
    }
}

static bool update_laid_out(const Workspace *workspace, const GPtrArray *exercises, FILE *out,
                            GError **error)
{
    const char *home = workspace->home;
    g_autoptr(Snapshot) newer = layout_files(workspace, exercises, home, error);
    g_autoptr(Snapshot) base = newer != NULL ? layout_baseline(workspace, home, error) : NULL;
    if (base == NULL)
        return false;
    leave_own_chapters(home, base, newer);
    // A chapter that a course file leaves out has not left the workbook.
    g_autoptr(GHashTable) names = snapshot_chapters(newer);
    g_hash_table_foreach_remove(base, is_in_other_chapter, names);
    g_autofree char *source = g_strconcat("the installed workbook, ", workspace->version, NULL);
    return update_files(home, base, newer, source, NULL, out, error);
}

static Snapshot *fetch_aside(const char *source, GHashTable *released, GError **error)
{
    Scratch *scratch = scratch_create(error);
    if (scratch == NULL)
        return NULL;
    g_autoptr(GPtrArray) earlier = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *commit = git_succeeds(scratch->path, GIT("init", "--quiet"), error)
                                  ? source_fetch(scratch->path, source, earlier, error)
                                  : NULL;
    Snapshot *newer = commit != NULL && git_add_history(scratch->path, commit, released, error)
                          ? source_read_commit(scratch->path, commit, source, error)
                          : NULL;
    scratch_destroy(scratch);
    return newer;
}

static bool update_unpacked(const char *home, const Receipt *receipt, const char *source,
                            const char *remembered, FILE *out, GError **error)
{
    g_autoptr(GHashTable) released = released_create();
    g_autoptr(Snapshot) newer = source_is_plain_folder(source)
                                    ? source_read_folder(source, error)
                                    : fetch_aside(source, released, error);
    if (newer == NULL)
        return false;
    g_autoptr(Snapshot) base = receipt->files != NULL
                                   ? g_hash_table_ref(receipt->files)
                                   : baseline_guess(home, newer, released, error);
    return base != NULL && update_files(home, base, newer, source, remembered, out, error);
}

// A path is made absolute, since git runs elsewhere and the next update may too.
static char *resolve(const char *home, bool is_clone, const char *address)
{
    const bool is_remote =
        is_clone && git_succeeds(home, GIT("remote", "get-url", "--", address), NULL);
    return !is_remote && g_file_test(address, G_FILE_TEST_EXISTS)
               ? g_canonicalize_filename(address, NULL)
               : g_strdup(address);
}

static bool update_checkout(const char *home, bool is_clone, const char *address, FILE *out,
                            GError **error)
{
    g_auto(Receipt) receipt = receipt_load(home);
    g_autofree char *given = address != NULL ? resolve(home, is_clone, address) : NULL;
    const char *named = given != NULL ? given : receipt.source;
    g_autofree char *source = named != NULL ? g_strdup(named) : source_default(home, is_clone);
    if (source == NULL) {
        g_set_error(error, WORKBOOK_ERROR, 0,
                    "this folder has no remote that tells where its course comes from. Give the "
                    "newer one's address or folder, once: `workbook update ADDRESS`.");
        return false;
    }
    if (given != NULL && (files_are_same(given, home) || path_is_archive(given))) {
        g_set_error(error, WORKBOOK_ERROR, 0,
                    "%s cannot be the newer course. Unpack that elsewhere, and give its folder.",
                    given);
        return false;
    }
    if (!is_clone)
        return update_unpacked(home, &receipt, source, named, out, error);
    // A clone takes a folder's files as uncommitted changes, and goes on following its remote.
    if (source_is_plain_folder(source))
        return update_unpacked(home, &receipt, source, receipt.source, out, error);
    if (!clone_update(home, source, out, error))
        return false;
    if (named == NULL && source_seems_own(home, source))
        fputs("If `origin` is your own copy, give the course's address once: `workbook update "
              "ADDRESS`.\n",
              out);
    return (named == NULL && receipt.files == NULL) || receipt_save(home, named, NULL, error);
}

static bool update_locked(const Workspace *workspace, const GPtrArray *exercises,
                          const char *address, FILE *out, GError **error)
{
    const char *home = workspace->home;
    bool is_clone = false;
    if (files_are_same(home, workspace->share) || folder_is_checkout(home))
        return clone_inspect(home, &is_clone, error) &&
               update_checkout(home, is_clone, address, out, error);
    if (address == NULL)
        return update_laid_out(workspace, exercises, out, error);
    g_set_error(error, WORKBOOK_ERROR, 0,
                "`workbook init` made this folder, so it follows the installed workbook. Upgrade "
                "that, and run `workbook update` with no address.");
    return false;
}

bool update_run(const Workspace *workspace, const GPtrArray *exercises, const char *address,
                FILE *out, GError **error)
{
    if (workspace_is_homeless(workspace)) {
        g_set_error(error, WORKBOOK_ERROR, 0,
                    "there is no workbook of yours here. Run this in your own folder, or make one "
                    "with `workbook init DIR`.");
        return false;
    }
    const int lock = open(workspace->home, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock < 0)
        return store_fail("open", workspace->home, error);
    // Some network drives have no locks, and fail in other ways.
    const bool is_busy = flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (is_busy)
        g_set_error(error, WORKBOOK_ERROR, 0, "another update is running in this folder");
    const bool is_done = !is_busy && update_locked(workspace, exercises, address, out, error);
    close(lock);
    return is_done;
}
