// Compares three versions of each file: the course as it was, the student's, and the newer course.
#include "update/plan.h"

#include "update/git.h"
#include "update/paths.h"

static void action_destroy(void *pointer)
{
    Action *action = pointer;
    g_free(action->path);
    version_destroy(action->mine);
    version_destroy(action->newer);
    g_free(action);
}

GPtrArray *actions_create(void)
{
    return g_ptr_array_new_with_free_func(action_destroy);
}

bool action_changes_file(const Action *action)
{
    return action->kind != ACTION_KEEP && action->kind != ACTION_KEEP_DELETED;
}

Action *action_create(const char *path, ActionKind kind, const Version *mine, const Version *newer)
{
    Action *action = g_new(Action, 1);
    *action = (Action){g_strdup(path), kind, mine != NULL ? version_copy(mine) : NULL,
                       newer != NULL ? version_copy(newer) : NULL};
    return action;
}

static bool has_text(const Version *version)
{
    return version != NULL && version->bytes != NULL && version->mode != MODE_LINK;
}

// From a base that may hold the student's own edit, a merge would take that edit out again.
static Version *merge(const Version *base, const Version *mine, const Version *newer)
{
    if (!has_text(base) || base->is_doubted || !has_text(mine) || !has_text(newer))
        return NULL;
    GBytes *merged = git_merge_texts(base->bytes, mine->bytes, newer->bytes);
    return merged != NULL ? version_create(newer->mode, merged) : NULL;
}

// For a file that the course has changed. NULL if there is nothing to do or to tell.
static Action *decide(const char *path, bool is_students, const Version *base, const Version *mine,
                      const Version *newer)
{
    const bool is_as_it_was = versions_match(mine, base);
    if (is_as_it_was && (base == NULL || !base->is_doubted))
        return action_create(path, ACTION_TAKE, mine, newer);
    if (versions_match(mine, newer) || versions_match(base, newer))
        return NULL;
    if (mine == NULL)
        return action_create(path, ACTION_KEEP_DELETED, NULL, newer);
    if (is_students || (path_is_prose(path) && (base == NULL || newer == NULL)))
        return action_create(path, ACTION_KEEP, mine, newer);
    g_autoptr(Version) merged = merge(base, mine, newer);
    if (merged != NULL)
        return versions_match(merged, mine) ? NULL
                                            : action_create(path, ACTION_MERGE, mine, merged);
    return action_create(path, is_as_it_was ? ACTION_REPLACE_BLIND : ACTION_REPLACE, mine, newer);
}

GPtrArray *plan_actions(Snapshot *base, Snapshot *mine, Snapshot *newer)
{
    GPtrArray *actions = actions_create();
    g_autoptr(GHashTable) old_chapters = snapshot_chapters(base);
    g_autoptr(GHashTable) my_chapters = snapshot_chapters(mine);
    g_autoptr(GPtrArray) paths = snapshot_paths(base, newer);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        const Version *before = snapshot_find(base, path);
        const Version *after = snapshot_find(newer, path);
        if (versions_are_identical(before, after) || !path_is_the_courses(path))
            continue;
        // A part of a chapter would not build, so one that was deleted whole gets no new files.
        g_autofree char *chapter = path_chapter(path);
        const bool is_gone = chapter != NULL && g_hash_table_contains(old_chapters, chapter) &&
                             !g_hash_table_contains(my_chapters, chapter);
        Action *action =
            is_gone && after != NULL
                ? action_create(path, ACTION_KEEP_DELETED, NULL, after)
                : decide(path, path_is_students(path, base) || path_is_students(path, newer),
                         before, snapshot_find(mine, path), after);
        if (action != NULL)
            g_ptr_array_add(actions, action);
    }
    return actions;
}

static void follow_stub(const char *path, Snapshot *base, Snapshot *mine, Snapshot *newer)
{
    const Version *old_stub = snapshot_find_stub(base, path);
    const Version *new_stub = snapshot_find_stub(newer, path);
    if (old_stub == NULL || new_stub == NULL)
        return;
    if (versions_match(snapshot_find(base, path), snapshot_find(newer, path))) {
        if (versions_match(old_stub, new_stub))
            return;
        snapshot_put(newer, path, version_copy(new_stub));
    }
    const Version *own = snapshot_find(mine, path);
    if (versions_match(own, old_stub) && !versions_match(own, snapshot_find(newer, path)))
        snapshot_put(base, path, version_copy(own));
}

static gboolean is_submodule(G_GNUC_UNUSED void *path, void *version, G_GNUC_UNUSED void *context)
{
    return ((const Version *)version)->mode == MODE_SUBMODULE;
}

GPtrArray *plan_folder(const char *home, Snapshot *base, Snapshot *newer, GError **error)
{
    g_autoptr(Snapshot) before = snapshot_copy(base);
    g_autoptr(Snapshot) after = snapshot_copy(newer);
    g_hash_table_foreach_remove(before, is_submodule, NULL);
    g_hash_table_foreach_remove(after, is_submodule, NULL);
    g_autoptr(Snapshot) mine = snapshot_create();
    g_autoptr(GPtrArray) paths = snapshot_paths(before, after);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (path_is_the_courses(path) && !snapshot_read_file(mine, home, path, error))
            return NULL;
        follow_stub(path, before, mine, after);
    }
    return plan_actions(before, mine, after);
}
