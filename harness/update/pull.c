// Backs out of a half-done `git pull`. Git's own `--abort` would drop the edits made since.
#include "update/pull.h"

#include "base/workspace.h"
#include "update/apply.h"
#include "update/git.h"
#include "update/paths.h"

#include <string.h>

// Each text is a commit, or NULL, but for `branch`.
typedef struct {
    const char *command; // "merge" or "rebase"; NULL for a stash, which leaves only its conflicts
    char *mine;          // where the student was
    char *theirs;        // what was being brought in
    char *autostash;     // their uncommitted edits, if git put those aside
    char *branch;        // the one that a rebase left
} Pull;

static void pull_clear(Pull *pull)
{
    g_free(pull->mine);
    g_free(pull->theirs);
    g_free(pull->autostash);
    g_free(pull->branch);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pull, pull_clear)

static char *read_note(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? g_strstrip(text) : NULL;
}

static Pull pull_read(const char *home, const char *git_folder)
{
    g_autofree char *rebase = g_build_filename(
        git_folder, folder_has(git_folder, "rebase-merge") ? "rebase-merge" : "rebase-apply", NULL);
    if (folder_has(rebase, "orig-head") && folder_has(rebase, "onto"))
        return (Pull){"rebase", read_note(rebase, "orig-head"), read_note(rebase, "onto"),
                      read_note(rebase, "autostash"), read_note(rebase, "head-name")};
    char *head = git_text(home, GIT("rev-parse", "HEAD"), NULL);
    if (folder_has(git_folder, "MERGE_HEAD"))
        return (Pull){"merge", head, read_note(git_folder, "MERGE_HEAD"),
                      read_note(git_folder, "MERGE_AUTOSTASH"), NULL};
    return (Pull){.mine = head, .theirs = g_strdup(head)};
}

// The command that only the student can finish, since it is about their own commits; or NULL.
static const char *own_business(const char *home, const char *git_folder, const Pull *pull,
                                const char *commit, bool has_conflicts)
{
    if (pull->command != NULL)
        return git_is_ancestor(home, pull->theirs, commit) ? NULL : pull->command;
    const char *const signs[][2] = {{"rebase-apply", "am"},
                                    {"CHERRY_PICK_HEAD", "cherry-pick"},
                                    {"REVERT_HEAD", "revert"},
                                    {"BISECT_LOG", "bisect"}};
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (folder_has(git_folder, signs[i][0]))
            return signs[i][1];
    return has_conflicts && !git_succeeds(home, GIT("rev-parse", "--verify", "refs/stash"), NULL)
               ? "merge"
               : NULL;
}

static bool has_markers(const Version *version)
{
    gsize size = 0;
    const char *text = version != NULL ? g_bytes_get_data(version->bytes, &size) : NULL;
    const char *const last_marker = "\n>>>>>>> ";
    return size > 0 && memmem(text, size, last_marker, strlen(last_marker)) != NULL;
}

typedef struct {
    Snapshot *mine, *theirs;
    Snapshot *edited; // `mine`, with the autostash
    Snapshot *index;  // for a conflict, its last side: in a stash, the student's
    Snapshot *course;
    const char *const *conflicts;
} Sides;

// NULL where the file stays.
static Action *plan_file(const Pull *pull, const Sides *sides, const char *path,
                         const Version *disk)
{
    const Version *staged = snapshot_find(sides->index, path);
    const Version *wanted = snapshot_find(sides->edited, path);
    if (pull->command == NULL) {
        if (!has_markers(disk) || !g_strv_contains(sides->conflicts, path))
            return NULL;
        const bool is_the_courses =
            snapshot_find(sides->course, path) != NULL && !path_is_students(path, sides->course);
        return is_the_courses ? action_create(path, ACTION_REPLACE, disk, wanted)
                              : action_create(path, ACTION_BACK_OUT, disk, staged);
    }
    if (versions_match(disk, wanted))
        return NULL;
    if (has_markers(disk))
        return action_create(path, ACTION_BACK_OUT, disk, wanted);
    if (!versions_match(disk, staged))
        return NULL;
    if (disk == NULL || versions_match(disk, snapshot_find(sides->theirs, path)) ||
        versions_match(disk, snapshot_find(sides->mine, path)))
        return action_create(path, ACTION_TAKE, disk, wanted);
    // A plain merge began with their latest work. The others may have stopped at an earlier one.
    return pull->branch != NULL || pull->autostash != NULL
               ? action_create(path, ACTION_BACK_OUT, disk, wanted)
               : NULL;
}

static bool restore_files(const char *home, const Pull *pull, const Sides *sides, FILE *out,
                          GError **error)
{
    g_autoptr(GPtrArray) actions = actions_create();
    g_autoptr(GPtrArray) unstaged = actions_create();
    g_autoptr(Snapshot) disk = snapshot_create();
    g_autoptr(GPtrArray) paths = snapshot_paths(sides->edited, sides->index);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        const Version *staged = snapshot_find(sides->index, path);
        if (staged != NULL && staged->mode == MODE_SUBMODULE)
            continue;
        if (!snapshot_read_file(disk, home, path, error))
            return false;
        Action *action = plan_file(pull, sides, path, snapshot_find(disk, path));
        if (action != NULL)
            g_ptr_array_add(actions, action);
        if (staged != NULL && !g_strv_contains(sides->conflicts, path) &&
            !versions_match(staged, snapshot_find(sides->mine, path)) &&
            !versions_match(staged, snapshot_find(sides->theirs, path)))
            g_ptr_array_add(unstaged, action_create(path, ACTION_REPLACE, staged, NULL));
    }
    return apply_actions(home, actions, unstaged, out, error);
}

static Snapshot *read_side(const char *home, const char *commit, GError **error)
{
    g_autoptr(Snapshot) files = git_list(home, commit, error);
    return files != NULL && git_load(home, files, NULL, error) ? g_steal_pointer(&files) : NULL;
}

// Git forgets the pull last. Until it has, another run starts from the same place.
static bool restore_branch(const char *home, const Pull *pull, GError **error)
{
    if (!git_succeeds(home, GIT("read-tree", "--reset", pull->mine), error))
        return false;
    if (pull->branch != NULL &&
        !git_succeeds(home,
                      g_str_has_prefix(pull->branch, "refs/")
                          ? GIT("symbolic-ref", "HEAD", pull->branch)
                          : GIT("update-ref", "--no-deref", "HEAD", pull->mine),
                      error))
        return false;
    return (pull->command == NULL || git_succeeds(home, GIT(pull->command, "--quit"), error)) &&
           git_succeeds(home, GIT("reset", "--quiet"), error);
}

bool pull_back_out(const char *home, const char *commit, Snapshot *newer, FILE *out, GError **error)
{
    g_autofree char *git_folder = git_text(home, GIT("rev-parse", "--absolute-git-dir"), error);
    if (git_folder == NULL)
        return false;
    if (folder_has(git_folder, "index.lock")) {
        g_set_error(error, WORKBOOK_ERROR, 0,
                    "another git command is at work here. If none is, remove %s/index.lock.",
                    git_folder);
        return false;
    }
    g_auto(Pull) pull = pull_read(home, git_folder);
    g_auto(GStrv) conflicts = git_conflicts(home);
    const char *business = own_business(home, git_folder, &pull, commit, conflicts[0] != NULL);
    if (business != NULL) {
        g_set_error(error, WORKBOOK_ERROR, 0,
                    "git is in the middle of a `git %s` of your own. `git status` tells how to "
                    "finish it. Then update again.",
                    business);
        return false;
    }
    if (pull.command == NULL && conflicts[0] == NULL)
        return true;

    g_autoptr(Snapshot) mine = read_side(home, pull.mine, error);
    g_autoptr(Snapshot) theirs = mine ? read_side(home, pull.theirs, error) : NULL;
    g_autoptr(Snapshot) index = theirs ? read_side(home, NULL, error) : NULL;
    g_autoptr(Snapshot) edited =
        index ? read_side(home, pull.autostash ? pull.autostash : pull.mine, error) : NULL;
    if (edited == NULL)
        return false;
    fprintf(out, "Git had stopped in the middle of a %s, which this update takes over.\n",
            pull.command != NULL ? pull.command : "stash");
    if (pull.autostash != NULL)
        fputs("What you had not committed before it is also kept in `git stash list`.\n", out);
    const Sides sides = {mine, theirs, edited, index, newer, (const char *const *)conflicts};
    return (restore_files(home, &pull, &sides, out, error) && restore_branch(home, &pull, error)) ||
           fail_part_way(error);
}
