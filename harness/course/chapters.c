// Tells chapters from their copies and from other folders.
#include "course/chapters.h"

#include "base/files.h"
#include "base/source.h"
#include "course/settings_load.h"

#include <gio/gio.h>
#include <string.h>

typedef struct {
    char *path;
    char *name;
    char *project;     // a copy of the folder has the same, whatever it is called
    bool stands_alone; // it is named after its project, and has solutions
    char *rank;        // of the folders with one project, the original has the least
} Candidate;

static void candidate_clear(void *pointer)
{
    Candidate *candidate = pointer;
    g_free(candidate->path);
    g_free(candidate->name);
    g_free(candidate->project);
    g_free(candidate->rank);
}

static bool is_candidate(const char *folder, const char *name)
{
    g_autofree char *grading = g_build_filename(folder, "grading", NULL);
    return g_regex_match_simple("\\A([0-9]{1,4}|[A-Za-z0-9]{2})_[-+.A-Za-z0-9_]+\\z", name,
                                G_REGEX_RAW, 0) &&
           settings_mark_folder(grading);
}

// The name of its CMake project, or else of its contract, or else its own.
static char *project_of(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, "CMakeLists.txt", NULL);
    g_autofree char *recipe = source_read(path, NULL);
    g_autoptr(GRegex) project = g_regex_new("^[ \\t]*project[ \\t]*\\([\\s\"]*([-+.\\w]+)",
                                            G_REGEX_MULTILINE | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (recipe != NULL && g_regex_match(project, recipe, 0, &match))
        return g_match_info_fetch(match, 1);
    g_autofree char *stubs = g_build_filename(folder, "grading/stub", NULL);
    g_autoptr(GPtrArray) contracts = files_list(stubs, "*.h");
    if (contracts->len != 1)
        return g_strdup(strchr(name, '_') + 1);
    char *contract = g_path_get_basename(contracts->pdata[0]);
    *strrchr(contract, '.') = '\0';
    return contract;
}

// The original is one of ours, is named after the project, has solutions, and is the oldest.
static void rank(Candidate *candidate, const char *root, const char *const *ours)
{
    g_autofree char *solutions = g_build_filename(root, "solutions", candidate->name, NULL);
    g_autoptr(GFile) folder = g_file_new_for_path(candidate->path);
    g_autoptr(GFileInfo) info =
        g_file_query_info(folder, G_FILE_ATTRIBUTE_TIME_CREATED, 0, NULL, NULL);
    const bool is_named = g_str_equal(strchr(candidate->name, '_') + 1, candidate->project);
    const bool has_solutions = g_file_test(solutions, G_FILE_TEST_IS_DIR);
    candidate->stands_alone = is_named && has_solutions;
    candidate->rank = g_strdup_printf(
        "%d%d%d %020" G_GUINT64_FORMAT " %s", !g_strv_contains(ours, candidate->name), !is_named,
        !has_solutions,
        info != NULL ? g_file_info_get_attribute_uint64(info, G_FILE_ATTRIBUTE_TIME_CREATED) : 0,
        candidate->name);
}

static int by_rank(const void *left, const void *right)
{
    return strcmp(((const Candidate *)left)->rank, ((const Candidate *)right)->rank);
}

static void add_candidates(GArray *candidates, const char *root, const char *const *ours)
{
    const guint known = candidates->len;
    g_autofree char *chapters = g_build_filename(root, "chapters", NULL);
    g_autoptr(GPtrArray) folders = files_list(chapters, "*_*");
    for (guint i = 0; i < folders->len; i++) {
        g_autofree char *name = g_path_get_basename(folders->pdata[i]);
        if (!is_candidate(folders->pdata[i], name))
            continue;
        Candidate candidate = {.path = g_strdup(folders->pdata[i]),
                               .name = g_strdup(name),
                               .project = project_of(folders->pdata[i], name)};
        rank(&candidate, root, ours);
        g_array_append_val(candidates, candidate);
    }
    if (candidates->len > known)
        qsort(&g_array_index(candidates, Candidate, known), candidates->len - known,
              sizeof(Candidate), by_rank);
}

GPtrArray *chapters_find_folders(const Workspace *workspace, const char *const *ours)
{
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    g_array_set_clear_func(candidates, candidate_clear);
    add_candidates(candidates, workspace->share, ours);
    if (!g_str_equal(workspace->home, workspace->share))
        add_candidates(candidates, workspace->home, ours);

    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) projects = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        if (g_hash_table_add(names, candidate->name) &&
            (g_hash_table_add(projects, candidate->project) || candidate->stands_alone))
            g_ptr_array_add(folders, g_strdup(candidate->path));
    }
    return folders;
}
