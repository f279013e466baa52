// Plans the same update three times: for the last commit, for the index and for the folder. Git's
// own merge would refuse over uncommitted work, or write conflict markers into it.
#include "update/clone.h"

#include "base/source.h"
#include "update/apply.h"
#include "update/baseline.h"
#include "update/git.h"
#include "update/paths.h"
#include "update/pull.h"
#include "update/source.h"

// The course's commit at the last update, for when its history is rewritten.
#define LAST_UPDATE "refs/workbook/course"

bool clone_inspect(const char *home, bool *is_clone, GError **error)
{
    *is_clone = false;
    if (!folder_has(home, ".git"))
        return true;
    *is_clone = git_succeeds(home, GIT("rev-parse", "--verify", "HEAD"), NULL);
    return *is_clone || git_succeeds(home, GIT("rev-parse", "--git-dir"), error);
}

// The latest commit of the student's that the course has, or once had. A copy of a template has
// none, and started from its first commit.
static char *find_start(const char *home, const char *commit, GPtrArray *earlier, GError **error)
{
    g_autofree char *last = git_text(home, GIT("rev-parse", "--verify", LAST_UPDATE), NULL);
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    g_ptr_array_add(arguments, "merge-base");
    g_ptr_array_add(arguments, "HEAD");
    g_ptr_array_add(arguments, (char *)commit);
    g_ptr_array_extend(arguments, earlier, NULL, NULL);
    g_ptr_array_add(arguments, last);
    g_ptr_array_add(arguments, NULL);
    char *start = git_text(home, (const char *const *)arguments->pdata, NULL);
    if (start != NULL)
        return start;
    // The first commit may be a host's own, with no more than a README.
    g_auto(GStrv) commits = git_lines(
        home, GIT("rev-list", "--first-parent", "--reverse", "HEAD", "--", "CMakeLists.txt"));
    return commits[0] ? g_strdup(commits[0]) : git_text(home, GIT("rev-parse", "HEAD"), error);
}

static Snapshot *read_base(const char *home, const char *start, const char *commit, Snapshot *newer,
                           GError **error)
{
    g_autoptr(Snapshot) base = git_list(home, start, error);
    if (base == NULL)
        return NULL;
    if (!git_is_ancestor(home, start, commit)) {
        g_autoptr(GHashTable) released = released_create();
        g_autoptr(GPtrArray) manifest = g_ptr_array_new();
        g_ptr_array_add(manifest, HANDOUT_MANIFEST);
        if (!git_load(home, base, manifest, error) ||
            !git_add_history(home, commit, released, error))
            return NULL;
        released_add_manifest(released, snapshot_find(base, HANDOUT_MANIFEST));
        baseline_doubt(base, newer, released);
    }
    return git_load(home, base, NULL, error) ? g_steal_pointer(&base) : NULL;
}

// Plans for a commit or, for NULL, the index.
static GPtrArray *plan_in_git(const char *home, const char *commit, Snapshot *base, Snapshot *newer,
                              GError **error)
{
    g_autoptr(Snapshot) mine = git_list(home, commit, error);
    g_autoptr(GPtrArray) paths = snapshot_paths(base, newer);
    return mine != NULL && git_load(home, mine, paths, error) ? plan_actions(base, mine, newer)
                                                              : NULL;
}

static Snapshot *changes_of(const GPtrArray *actions)
{
    Snapshot *changes = snapshot_create();
    for (guint i = 0; i < actions->len; i++) {
        const Action *action = actions->pdata[i];
        if (action_changes_file(action))
            snapshot_put(changes, action->path, action->newer ? version_copy(action->newer) : NULL);
    }
    return changes;
}

// Returns the commit that the branch will move to.
static char *merge_commit(const char *home, const char *head, const char *commit, Snapshot *base,
                          Snapshot *newer, GError **error)
{
    if (git_is_ancestor(home, head, commit))
        return g_strdup(commit);
    g_autoptr(GPtrArray) actions = plan_in_git(home, head, base, newer, error);
    g_autoptr(Snapshot) changes = actions != NULL ? changes_of(actions) : NULL;
    g_autofree char *tree = changes != NULL ? git_changed_tree(home, changes, error) : NULL;
    if (tree == NULL)
        return NULL;
    enum { IDENTITY_WORDS = 4 };
    const char *const *arguments =
        GIT("-c", "user.name=workbook", "-c", "user.email=workbook@example.invalid", "commit-tree",
            "-p", head, "-p", commit, "-m", "Update the course", tree);
    const bool has_identity = git_succeeds(home, GIT("var", "GIT_AUTHOR_IDENT"), NULL) &&
                              git_succeeds(home, GIT("var", "GIT_COMMITTER_IDENT"), NULL);
    return git_text(home, arguments + (has_identity ? IDENTITY_WORDS : 0), error);
}

// The branch moves last. Until it has, another run plans from the same base, and finishes the job.
static bool bring_in(const char *home, const char *source, const char *commit, Snapshot *base,
                     Snapshot *newer, FILE *out, GError **error)
{
    g_autofree char *head = git_text(home, GIT("rev-parse", "HEAD"), error);
    g_autofree char *merged = head ? merge_commit(home, head, commit, base, newer, error) : NULL;
    g_autoptr(GPtrArray) staged = merged ? plan_in_git(home, NULL, base, newer, error) : NULL;
    g_autoptr(GPtrArray) actions = staged ? plan_folder(home, base, newer, error) : NULL;
    if (actions == NULL)
        return false;
    g_autoptr(Snapshot) changes = changes_of(staged);
    if (!apply_actions(home, actions, staged, out, error) ||
        !git_change_index(home, changes, error) ||
        !git_succeeds(home, GIT("update-ref", "-m", "workbook update", "HEAD", merged, head),
                      error))
        return fail_part_way(error);
    // Neither is needed for the update to hold.
    git_succeeds(home, GIT("update-ref", LAST_UPDATE, commit), NULL);
    git_succeeds(home, GIT("update-index", "-q", "--refresh"), NULL);
    print_summary(actions, base, source, out);
    return true;
}

bool clone_update(const char *home, const char *source, FILE *out, GError **error)
{
    g_autoptr(GPtrArray) earlier = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *commit = source_fetch(home, source, earlier, error);
    g_autoptr(Snapshot) newer = commit ? source_read_commit(home, commit, source, error) : NULL;
    if (newer == NULL || !pull_back_out(home, commit, newer, out, error))
        return false;
    if (git_is_ancestor(home, commit, "HEAD")) {
        g_autoptr(GPtrArray) no_actions = g_ptr_array_new();
        print_summary(no_actions, newer, source, out);
        return true;
    }
    g_autofree char *start = find_start(home, commit, earlier, error);
    g_autoptr(Snapshot) base = start != NULL ? read_base(home, start, commit, newer, error) : NULL;
    return base != NULL && bring_in(home, source, commit, base, newer, out, error);
}
