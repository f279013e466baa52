// Runs git's plumbing, and parses what it prints.
#include "update/git.h"

#include "base/scratch.h"
#include "base/store.h"
#include "base/workspace.h"
#include "update/baseline.h"

#include <gio/gio.h>
#include <string.h>

static char *bytes_to_text(GBytes *bytes)
{
    gsize size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    return g_strstrip(g_strndup(size > 0 ? data : "", size));
}

// `index` names another file than the repository's own index, or is NULL.
static GBytes *run(const char *folder, const char *index, const char *const *arguments,
                   GBytes *input, GError **error)
{
    g_autoptr(GPtrArray) argv = g_ptr_array_new();
    g_ptr_array_add(argv, "git");
    for (size_t i = 0; arguments[i] != NULL; i++)
        g_ptr_array_add(argv, (char *)arguments[i]);
    g_ptr_array_add(argv, NULL);
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(
        (input != NULL ? G_SUBPROCESS_FLAGS_STDIN_PIPE : G_SUBPROCESS_FLAGS_NONE) |
        G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
    g_subprocess_launcher_set_cwd(launcher, folder);
    if (index != NULL)
        g_subprocess_launcher_setenv(launcher, "GIT_INDEX_FILE", index, TRUE);
    g_autoptr(GSubprocess) git =
        g_subprocess_launcher_spawnv(launcher, (const char *const *)argv->pdata, error);
    g_autoptr(GBytes) output = NULL;
    g_autoptr(GBytes) complaint = NULL;
    if (git == NULL || !g_subprocess_communicate(git, input, NULL, &output, &complaint, error))
        return NULL;
    if (g_subprocess_get_successful(git))
        return g_steal_pointer(&output);
    g_autofree char *text = bytes_to_text(complaint);
    g_set_error(error, WORKBOOK_ERROR, 0, "git says: %s", text);
    return NULL;
}

GBytes *git_bytes(const char *folder, const char *const *arguments, GBytes *input, GError **error)
{
    return run(folder, NULL, arguments, input, error);
}

char *git_text(const char *folder, const char *const *arguments, GError **error)
{
    g_autoptr(GBytes) output = git_bytes(folder, arguments, NULL, error);
    return output != NULL ? bytes_to_text(output) : NULL;
}

bool git_succeeds(const char *folder, const char *const *arguments, GError **error)
{
    g_autoptr(GBytes) output = git_bytes(folder, arguments, NULL, error);
    return output != NULL;
}

char **git_lines(const char *folder, const char *const *arguments)
{
    g_autofree char *text = git_text(folder, arguments, NULL);
    return g_strsplit(text != NULL ? text : "", "\n", -1);
}

bool git_is_ancestor(const char *folder, const char *older, const char *newer)
{
    return git_succeeds(folder, GIT("merge-base", "--is-ancestor", older, newer), NULL);
}

// What git printed with -z.
static GPtrArray *split_records(GBytes *output)
{
    GPtrArray *list = g_ptr_array_new_with_free_func(g_free);
    gsize size = 0;
    const char *data = g_bytes_get_data(output, &size);
    for (gsize at = 0; at < size; at += strnlen(data + at, size - at) + 1)
        g_ptr_array_add(list, g_strndup(data + at, strnlen(data + at, size - at)));
    return list;
}

char **git_conflicts(const char *folder)
{
    g_autoptr(GBytes) output =
        git_bytes(folder, GIT("diff-files", "--name-only", "--diff-filter=U", "-z"), NULL, NULL);
    GPtrArray *paths = output != NULL ? split_records(output) : g_ptr_array_new();
    g_ptr_array_add(paths, NULL);
    return (char **)g_ptr_array_free(paths, FALSE);
}

Snapshot *git_list(const char *folder, const char *commit, GError **error)
{
    // "MODE TYPE OBJECT\tPATH" for a commit, and "MODE OBJECT STAGE\tPATH" for the index.
    g_autoptr(GBytes) output =
        git_bytes(folder, commit != NULL ? GIT("ls-tree", "-rz", commit) : GIT("ls-files", "-sz"),
                  NULL, error);
    if (output == NULL)
        return NULL;
    g_autoptr(GPtrArray) lines = split_records(output);
    Snapshot *snapshot = snapshot_create();
    for (guint i = 0; i < lines->len; i++) {
        g_auto(GStrv) halves = g_strsplit(lines->pdata[i], "\t", 2);
        g_auto(GStrv) words = g_strsplit(halves[0], " ", 3);
        const char *object = words[commit != NULL ? 2 : 1];
        const VersionMode mode = (VersionMode)g_ascii_strtoull(words[0], NULL, 8);
        snapshot_put(snapshot, halves[1], version_named(mode, object, object));
    }
    return snapshot;
}

// `sizes` has a line for each object: its size, or its name and "missing".
static bool check_sizes(char **sizes, GError **error)
{
    guint64 total = 0;
    for (size_t i = 0; sizes[i] != NULL; i++) {
        guint64 size = 0;
        if (!g_ascii_string_to_unsigned(sizes[i], 10, 0, G_MAXINT64, &size, NULL)) {
            g_set_error(error, WORKBOOK_ERROR, 0, "the repository is damaged: %s", sizes[i]);
            return false;
        }
        total += size;
        if (total >> 20 >= SNAPSHOT_MOST_MEGABYTES) {
            g_set_error(error, WORKBOOK_ERROR, 0, "the course's files come to over %d MB",
                        SNAPSHOT_MOST_MEGABYTES);
            return false;
        }
    }
    return true;
}

bool git_load(const char *folder, Snapshot *snapshot, const GPtrArray *paths, GError **error)
{
    g_autoptr(GPtrArray) all = paths == NULL ? snapshot_paths(snapshot, NULL) : NULL;
    paths = paths != NULL ? paths : all;
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    GString *names = g_string_new(NULL);
    for (guint i = 0; i < paths->len; i++) {
        Version *version = snapshot_find(snapshot, paths->pdata[i]);
        if (version == NULL || version->bytes != NULL || version->mode == MODE_SUBMODULE)
            continue;
        g_ptr_array_add(wanted, version);
        g_string_append_printf(names, "%s\n", version->object);
    }
    g_autoptr(GBytes) input = g_string_free_to_bytes(names);
    if (wanted->len == 0)
        return true;
    g_autoptr(GBytes) listing =
        git_bytes(folder, GIT("cat-file", "--batch-check=%(objectsize)"), input, error);
    if (listing == NULL)
        return false;
    g_autofree char *text = bytes_to_text(listing);
    g_auto(GStrv) sizes = g_strsplit(text, "\n", -1);
    if (!check_sizes(sizes, error))
        return false;
    // Each object comes as "SIZE\nBYTES\n".
    g_autoptr(GBytes) output =
        git_bytes(folder, GIT("cat-file", "--batch=%(objectsize)"), input, error);
    gsize at = 0;
    for (guint i = 0; output != NULL && i < wanted->len; i++) {
        const gsize size = g_ascii_strtoull(sizes[i], NULL, 10);
        at += strlen(sizes[i]) + 1;
        version_set_bytes(wanted->pdata[i], g_bytes_new_from_bytes(output, at, size));
        at += size + 1;
    }
    return output != NULL;
}

bool git_add_history(const char *folder, const char *commit, GHashTable *released, GError **error)
{
    g_autoptr(GBytes) commits = git_bytes(folder, GIT("rev-list", commit, "--"), NULL, error);
    g_autoptr(GBytes) output =
        commits == NULL
            ? NULL
            : git_bytes(folder,
                        GIT("diff-tree", "--stdin", "--root", "--no-commit-id", "-r", "-m", "-z"),
                        commits, error);
    if (output == NULL)
        return false;
    // Each change is ":OLD_MODE MODE OLD_OBJECT OBJECT STATUS", then its path.
    g_autoptr(GPtrArray) lines = split_records(output);
    for (guint i = 0; i + 1 < lines->len; i += 2) {
        g_auto(GStrv) words = g_strsplit(lines->pdata[i], " ", 5);
        released_add(released, lines->pdata[i + 1], words[3]);
    }
    return true;
}

static bool save_in(const Scratch *scratch, const char *name, GBytes *bytes)
{
    g_autofree char *path = g_build_filename(scratch->path, name, NULL);
    g_autoptr(GBytes) text = text_with_line_ends(bytes, false);
    gsize size = 0;
    const char *data = g_bytes_get_data(text, &size);
    return store_bytes(path, size > 0 ? data : "", (gssize)size, NULL);
}

GBytes *git_merge_texts(GBytes *base, GBytes *mine, GBytes *newer)
{
    Scratch *scratch = scratch_create(NULL);
    g_autoptr(GBytes) merged = NULL;
    if (scratch != NULL && save_in(scratch, "base", base) && save_in(scratch, "mine", mine) &&
        save_in(scratch, "newer", newer))
        merged = git_bytes(scratch->path, GIT("merge-file", "--stdout", "mine", "base", "newer"),
                           NULL, NULL);
    scratch_destroy(scratch);
    return merged != NULL ? text_with_line_ends(merged, text_is_crlf(mine)) : NULL;
}

static char *object_of(const char *folder, const Version *version, GError **error)
{
    if (version->object != NULL)
        return g_strdup(version->object);
    g_autoptr(GBytes) name =
        git_bytes(folder, GIT("hash-object", "-w", "--stdin"), version->bytes, error);
    return name != NULL ? bytes_to_text(name) : NULL;
}

static bool change_index(const char *folder, const char *index, Snapshot *changes, GError **error)
{
    // To remove a path takes the mode 0, and any name of the right length.
    g_autofree char *head = git_text(folder, GIT("rev-parse", "HEAD"), error);
    g_autoptr(GString) lines = g_string_new(NULL);
    g_autoptr(GPtrArray) paths = snapshot_paths(changes, NULL);
    for (guint i = 0; head != NULL && i < paths->len; i++) {
        const Version *version = snapshot_find(changes, paths->pdata[i]);
        g_autofree char *object = version ? object_of(folder, version, error) : g_strdup(head);
        if (object == NULL)
            return false;
        g_string_append_printf(lines, "%o %s\t%s", version != NULL ? version->mode : 0, object,
                               (char *)paths->pdata[i]);
        g_string_append_c(lines, '\0');
    }
    if (lines->len == 0)
        return head != NULL;
    g_autoptr(GBytes) input = g_bytes_new(lines->str, lines->len);
    g_autoptr(GBytes) output =
        run(folder, index, GIT("update-index", "-z", "--index-info"), input, error);
    return output != NULL;
}

bool git_change_index(const char *folder, Snapshot *changes, GError **error)
{
    return change_index(folder, NULL, changes, error);
}

char *git_changed_tree(const char *folder, Snapshot *changes, GError **error)
{
    Scratch *scratch = scratch_create(error);
    if (scratch == NULL)
        return NULL;
    g_autofree char *index = g_build_filename(scratch->path, "index", NULL);
    g_autoptr(GBytes) read = run(folder, index, GIT("read-tree", "HEAD"), NULL, error);
    g_autoptr(GBytes) tree = read != NULL && change_index(folder, index, changes, error)
                                 ? run(folder, index, GIT("write-tree"), NULL, error)
                                 : NULL;
    scratch_destroy(scratch);
    return tree != NULL ? bytes_to_text(tree) : NULL;
}
