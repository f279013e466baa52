// Saves what an update displaces, and then changes the student's folder.
#include "update/apply.h"

#include "base/store.h"
#include "update/paths.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>

typedef struct {
    const char *home;
    char *copies; // relative to home; NULL until one is needed
    FILE *out;
} Applying;

static bool make_copies_folder(Applying *applying, GError **error)
{
    const char *parent = ".workbook/saved/update";
    g_autofree char *whole_parent = g_build_filename(applying->home, parent, NULL);
    const unsigned number = store_numbered_folder(whole_parent, error);
    if (number > 0)
        applying->copies = g_strdup_printf("%s/%u", parent, number);
    return number > 0;
}

// Where the copy of `path` goes, relative to home. `side` is "yours", "newer" or "staged".
static char *copy_path(Applying *applying, const char *side, const char *path, GError **error)
{
    if (applying->copies == NULL && !make_copies_folder(applying, error))
        return NULL;
    return g_build_filename(applying->copies, side, path, NULL);
}

static char *save(Applying *applying, const char *side, const char *path, const Version *version,
                  GError **error)
{
    g_autofree char *copy = copy_path(applying, side, path, error);
    g_autofree char *whole = copy != NULL ? g_build_filename(applying->home, copy, NULL) : NULL;
    return whole != NULL && version_write(version, whole, error) ? g_steal_pointer(&copy) : NULL;
}

static const char *words_for(const Action *action)
{
    if (action->kind == ACTION_MERGE)
        return "has both your changes and the course's. Yours alone is";
    if (action->kind == ACTION_BACK_OUT)
        return "is as you had it before the pull. What it held since is kept as";
    if (action->kind == ACTION_KEEP)
        return "stays as you have it. The course's newer one is";
    return action->newer != NULL ? "gives way to the course's newer one. Yours is kept as"
                                 : "has left the course. Yours is kept as";
}

// These can be hundreds, so after the first few they get one line together.
static void tell_group(const Applying *applying, const GPtrArray *paths, const char *what,
                       const char *side)
{
    enum { MOST_NAMED = 5 };
    if (paths->len == 0)
        return;
    fprintf(applying->out, "%s %s/%s:\n", what, applying->copies, side);
    for (guint i = 0; i < MIN(paths->len, MOST_NAMED); i++)
        fprintf(applying->out, "  %s\n", (char *)paths->pdata[i]);
    if (paths->len > MOST_NAMED)
        fprintf(applying->out, "  and %u more\n", paths->len - MOST_NAMED);
}

static bool save_displaced(Applying *applying, const GPtrArray *actions, GError **error)
{
    g_autoptr(GPtrArray) blind = g_ptr_array_new();
    g_autoptr(GPtrArray) deleted = g_ptr_array_new();
    for (guint i = 0; i < actions->len; i++) {
        const Action *action = actions->pdata[i];
        if (action->kind == ACTION_TAKE)
            continue;
        if (action->kind == ACTION_KEEP && action->newer == NULL) {
            fprintf(applying->out, "%s has left the course. Yours stays.\n", action->path);
            continue;
        }
        g_autofree char *copy = action_changes_file(action)
                                    ? save(applying, "yours", action->path, action->mine, error)
                                    : save(applying, "newer", action->path, action->newer, error);
        if (copy == NULL)
            return false;
        if (action->kind == ACTION_REPLACE_BLIND || action->kind == ACTION_KEEP_DELETED)
            g_ptr_array_add(action->kind == ACTION_REPLACE_BLIND ? blind : deleted, action->path);
        else
            fprintf(applying->out, "%s %s\n  %s\n", action->path, words_for(action), copy);
    }
    tell_group(applying, deleted, "What you deleted stays deleted. The newer files are in",
               "newer");
    tell_group(applying, blind,
               "Nothing tells whether you had edited these, so the old ones are in", "yours");
    return true;
}

static bool save_staged(Applying *applying, const GPtrArray *staged, GError **error)
{
    for (guint i = 0; staged != NULL && i < staged->len; i++) {
        const Action *action = staged->pdata[i];
        g_autoptr(Snapshot) disk = snapshot_create();
        if (action->kind != ACTION_REPLACE || action->mine->bytes == NULL)
            continue;
        if (!snapshot_read_file(disk, applying->home, action->path, error))
            return false;
        if (versions_match(action->mine, snapshot_find(disk, action->path)))
            continue;
        g_autofree char *copy = save(applying, "staged", action->path, action->mine, error);
        if (copy == NULL)
            return false;
        fprintf(applying->out, "%s was another in git's index. That one is kept as\n  %s\n",
                action->path, copy);
    }
    return true;
}

static bool move_aside(Applying *applying, const char *path, GError **error)
{
    g_autofree char *copy = copy_path(applying, "in-the-way", path, error);
    if (copy == NULL)
        return false;
    g_autofree char *from = g_build_filename(applying->home, path, NULL);
    g_autofree char *to = g_build_filename(applying->home, copy, NULL);
    g_autofree char *folder = g_path_get_dirname(to);
    if (!store_folder(folder, error))
        return false;
    if (g_rename(from, to) != 0)
        return store_fail("move", from, error);
    fprintf(applying->out, "%s was in the way of a new file. It is kept as\n  %s\n", path, copy);
    return true;
}

// Moves a file that is where a folder must go, or anything that is where the file must go.
static bool make_room(Applying *applying, const char *path, GError **error)
{
    for (const char *end = path; *end != '\0';) {
        end = strchrnul(end + 1, '/');
        g_autofree char *part = g_strndup(path, (gsize)(end - path));
        g_autofree char *whole = g_build_filename(applying->home, part, NULL);
        GStatBuf status;
        if (g_lstat(whole, &status) != 0)
            return true;
        if (*end == '\0' || !g_file_test(whole, G_FILE_TEST_IS_DIR))
            return move_aside(applying, part, error);
    }
    return true;
}

static bool remove_file(const char *home, const char *path, GError **error)
{
    g_autofree char *whole = g_build_filename(home, path, NULL);
    if (g_unlink(whole) != 0)
        return store_fail("remove", whole, error);
    // Only an empty folder can be removed.
    for (char *slash; (slash = strrchr(whole, '/')) > whole + strlen(home);) {
        *slash = '\0';
        if (g_rmdir(whole) != 0)
            break;
    }
    return true;
}

static bool write_file(Applying *applying, const Action *action, GError **error)
{
    g_autofree char *whole = g_build_filename(applying->home, action->path, NULL);
    g_autoptr(Version) version = version_copy(action->newer);
    // A folder that came out of a zip may have lost its executable bits.
    if (version->object == NULL && version->mode == MODE_PLAIN && action->mine != NULL &&
        action->mine->mode == MODE_PROGRAM)
        version->mode = MODE_PROGRAM;
    return (action->mine != NULL || make_room(applying, action->path, error)) &&
           version_write(version, whole, error);
}

// Removals make room. Additions come next, since a changed course file may name a new chapter.
static bool change_files(Applying *applying, const GPtrArray *actions, GError **error)
{
    enum { REMOVE, ADD, CHANGE, TURNS };
    for (int turn = REMOVE; turn < TURNS; turn++) {
        for (guint i = 0; i < actions->len; i++) {
            const Action *action = actions->pdata[i];
            const int its_turn = action->newer == NULL  ? REMOVE
                                 : action->mine == NULL ? ADD
                                                        : CHANGE;
            if (its_turn != turn || !action_changes_file(action))
                continue;
            if (turn == REMOVE ? !remove_file(applying->home, action->path, error)
                               : !write_file(applying, action, error))
                return false;
        }
    }
    return true;
}

bool apply_actions(const char *home, const GPtrArray *actions, const GPtrArray *staged, FILE *out,
                   GError **error)
{
    Applying applying = {home, NULL, out};
    bool is_done =
        save_displaced(&applying, actions, error) && save_staged(&applying, staged, error);
    fflush(out);
    // Half of a course might not build, so Ctrl-C waits for the last file.
    sigset_t endings, before;
    sigemptyset(&endings);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGTERM);
    sigaddset(&endings, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &endings, &before);
    is_done = is_done && change_files(&applying, actions, error);
    fflush(out);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    g_free(applying.copies);
    return is_done;
}

bool fail_part_way(GError **error)
{
    g_prefix_error(error, "the update is unfinished, and nothing is lost. Mend this, and run it "
                          "again: ");
    return false;
}

void print_summary(const GPtrArray *actions, Snapshot *base, const char *source, FILE *out)
{
    unsigned added = 0, changed = 0, removed = 0;
    g_autoptr(GHashTable) known = snapshot_chapters(base);
    g_autoptr(GHashTable) named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) chapters = g_string_new(NULL);
    g_autoptr(GString) steps = g_string_new(NULL);
    for (guint i = 0; i < actions->len; i++) {
        const Action *action = actions->pdata[i];
        if (!action_changes_file(action))
            continue;
        ++*(action->newer == NULL ? &removed : action->mine == NULL ? &added : &changed);
        g_autofree char *chapter = path_chapter(action->path);
        if (chapter == NULL)
            continue;
        if (!g_hash_table_contains(known, chapter)) {
            if (g_hash_table_add(named, g_strdup(chapter)))
                g_string_append_printf(chapters, " %s", strchr(chapter, '/') + 1);
        } else if (action->mine == NULL && path_is_students(action->path, base)) {
            g_string_append_printf(steps, " %s", strchr(action->path, '/') + 1);
        }
    }
    if (added + changed + removed == 0)
        fprintf(out, "The workbook is up to date with %s.\n", source);
    else
        fprintf(out, "Updated from %s. Files: %u new, %u changed, %u removed.\n", source, added,
                changed, removed);
    if (chapters->len > 0)
        fprintf(out, "New chapters:%s\n", chapters->str);
    if (steps->len > 0)
        fprintf(out, "New steps:%s\n", steps->str);
}
