// Chooses the remote and the branch that have the course, and reads it.
#include "update/source.h"

#include "base/source.h"
#include "base/store.h"
#include "base/workspace.h"
#include "update/baseline.h"
#include "update/git.h"
#include "update/paths.h"

#include <string.h>

#define FETCHED "refs/workbook/fetched"

// "https://me@host/a/b.git" and "git@host:a/b" are one place.
static char *place_of(const char *address)
{
    g_autoptr(GRegex) trimmings =
        g_regex_new("^([a-z+]+://)?([^/@]*@)?|(\\.git)?/*$", G_REGEX_RAW, 0, NULL);
    g_autofree char *place = g_regex_replace_literal(trimmings, address, -1, 0, "", 0, NULL);
    return g_ascii_strdown(g_strdelimit(place, ":", '/'), -1);
}

static char *remote_at(const char *home, char **remotes, const char *address)
{
    g_autofree char *place = place_of(address);
    for (size_t i = 0; remotes[i] != NULL; i++) {
        g_autofree char *url = git_text(home, GIT("remote", "get-url", "--", remotes[i]), NULL);
        g_autofree char *its_place = url != NULL ? place_of(url) : NULL;
        if (g_strcmp0(place, its_place) == 0)
            return g_strdup(remotes[i]);
    }
    return NULL;
}

// In a fork or a copy of a template, `origin` is the student's own.
char *source_default(const char *home, bool is_clone)
{
    g_auto(GStrv) remotes = is_clone ? git_lines(home, GIT("remote")) : g_new0(char *, 1);
    const char *const telling[] = {"upstream", "template", "instructor", "course"};
    for (size_t i = 0; i < G_N_ELEMENTS(telling); i++)
        if (g_strv_contains((const char *const *)remotes, telling[i]))
            return g_strdup(telling[i]);
    g_autofree char *path = g_build_filename(home, HANDOUT_MANIFEST, NULL);
    g_autoptr(json_t) manifest = store_load_json(path, NULL);
    const char *address = store_text(manifest, "address");
    if (address != NULL) {
        char *remote = remote_at(home, remotes, address);
        return remote != NULL ? remote : g_strdup(address);
    }
    if (g_strv_contains((const char *const *)remotes, "origin"))
        return g_strdup("origin");
    return g_strv_length(remotes) == 1 ? g_strdup(remotes[0]) : NULL;
}

// `refs` is a remote-tracking branch, or an option that names some.
static bool was_pushed(const char *repository, const char *refs)
{
    g_auto(GStrv) log =
        git_lines(repository, GIT("log", "--walk-reflogs", "--format=%gs", refs, "--"));
    return g_strv_contains((const char *const *)log, "update by push");
}

bool source_seems_own(const char *home, const char *source)
{
    if (!g_str_equal(source, "origin"))
        return false;
    // A copy of a template has the manifest, but not the commit that `handout` made for it.
    g_autofree char *subject = git_text(
        home,
        GIT("log", "-1", "--no-show-signature", "--format=%s", FETCHED, "--", HANDOUT_MANIFEST),
        NULL);
    return (subject != NULL && *subject != '\0' && !g_str_has_prefix(subject, "Release ")) ||
           was_pushed(home, "--remotes=origin");
}

bool source_is_plain_folder(const char *source)
{
    return g_path_is_absolute(source) && g_file_test(source, G_FILE_TEST_IS_DIR) &&
           !folder_has(source, ".git") && !folder_has(source, "HEAD");
}

// `offered` is what ls-remote printed: "COMMIT\tREF" lines.
static bool offers(char **offered, const char *ref)
{
    g_autofree char *ending = g_strconcat("\t", ref, NULL);
    for (size_t i = 0; offered[i] != NULL; i++)
        if (g_str_has_suffix(offered[i], ending) && !g_str_has_prefix(offered[i], "ref: "))
            return true;
    return false;
}

// The branch of `source` that one here follows, the current one first. A branch that the student
// has pushed is their own.
static char *followed_branch(const char *repository, const char *source, char **offered)
{
    g_auto(GStrv) branches = git_lines(
        repository,
        GIT("for-each-ref", "--sort=-HEAD",
            "--format=%(refname) %(upstream:remotename) %(upstream:remoteref) %(upstream)",
            "refs/heads"));
    for (size_t i = 0; branches[i] != NULL; i++) {
        enum { LOCAL, REMOTE, BRANCH, TRACKING, WORDS };
        g_auto(GStrv) words = g_strsplit(branches[i], " ", WORDS);
        if (g_strv_length(words) < WORDS || !g_str_equal(words[REMOTE], source) ||
            !offers(offered, words[BRANCH]))
            continue;
        if (!was_pushed(repository, words[TRACKING]))
            return g_strdup(words[BRANCH]);
    }
    return NULL;
}

static char *default_branch(char **offered)
{
    for (size_t i = 0; offered[i] != NULL; i++)
        if (g_str_has_prefix(offered[i], "ref: ") && g_str_has_suffix(offered[i], "\tHEAD"))
            return g_strndup(offered[i] + strlen("ref: "),
                             strlen(offered[i]) - strlen("ref: \tHEAD"));
    const char *const usual[] = {"HEAD", "refs/heads/main", "refs/heads/master"};
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++)
        if (offers(offered, usual[i]))
            return g_strdup(usual[i]);
    return NULL;
}

static void add_commit(GPtrArray *commits, char *commit)
{
    if (commit != NULL)
        g_ptr_array_add(commits, commit);
}

char *source_fetch(const char *repository, const char *source, GPtrArray *earlier, GError **error)
{
    g_autofree char *listing =
        git_text(repository, GIT("ls-remote", "--symref", "--", source), error);
    if (listing == NULL) {
        g_prefix_error(
            error,
            "cannot reach the course at %s. If it is elsewhere, run `workbook update ADDRESS`.\n",
            source);
        return NULL;
    }
    g_auto(GStrv) offered = g_strsplit(listing, "\n", -1);
    g_autofree char *branch = followed_branch(repository, source, offered);
    if (branch == NULL)
        branch = default_branch(offered);
    if (branch == NULL) {
        g_set_error(error, WORKBOOK_ERROR, 0, "%s has no main branch", source);
        return NULL;
    }
    const char *name =
        g_str_has_prefix(branch, "refs/heads/") ? branch + strlen("refs/heads/") : branch;
    g_autofree char *tracking = g_strdup_printf("refs/remotes/%s/%s", source, name);
    add_commit(earlier, git_text(repository, GIT("rev-parse", "--verify", tracking), NULL));
    g_autofree char *wanted = g_strconcat("+", branch, ":" FETCHED, NULL);
    if (!git_succeeds(repository,
                      GIT("fetch", "--quiet", "--no-tags", "--no-prune", "--update-shallow",
                          "--no-recurse-submodules", "--", source, wanted),
                      error)) {
        g_prefix_error(error, "cannot fetch the course from %s; ", source);
        return NULL;
    }
    add_commit(earlier,
               git_text(repository, GIT("merge-base", "--fork-point", tracking, "HEAD"), NULL));
    return git_text(repository, GIT("rev-parse", "--verify", FETCHED), error);
}

// A folder that `init` made has a launcher and chapters too, but no grader.
static bool check_workbook(bool has_launcher, bool has_build, const char *source, GError **error)
{
    if (!has_launcher || !has_build)
        g_set_error(error, WORKBOOK_ERROR, 0,
                    "%s is not a course: it needs `workbook` and CMakeLists.txt at its top",
                    source);
    return has_launcher && has_build;
}

Snapshot *source_read_commit(const char *repository, const char *commit, const char *source,
                             GError **error)
{
    g_autoptr(Snapshot) files = git_list(repository, commit, error);
    if (files == NULL ||
        !check_workbook(snapshot_find(files, "workbook") != NULL,
                        snapshot_find(files, "CMakeLists.txt") != NULL, source, error) ||
        !git_load(repository, files, NULL, error))
        return NULL;
    return g_steal_pointer(&files);
}

Snapshot *source_read_folder(const char *source, GError **error)
{
    // What using that copy has left in it.
    g_autoptr(GRegex) left_out = g_regex_new(
        "^(build(-[^/]*)?|chapters/[^/]+/build|\\.workbook|\\.cache|compile_commands\\.json|"
        "submission\\.zip)$|~$",
        G_REGEX_RAW, 0, NULL);
    g_autoptr(Snapshot) files = snapshot_create();
    if (!check_workbook(folder_has(source, "workbook"), folder_has(source, "CMakeLists.txt"),
                        source, error) ||
        !snapshot_read_tree(files, source, "", left_out, error))
        return NULL;
    return g_steal_pointer(&files);
}
