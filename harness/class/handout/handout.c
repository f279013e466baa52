// Chooses what goes into a handout. It copies only what is listed, so nothing new leaks in.
#include "class/handout/handout.h"

#include "base/source.h"
#include "base/store.h"
#include "base/walk.h"
#include "grade/grade.h"

#include <string.h>

typedef struct {
    const char *target;
    const Exercise *exercise; // NULL outside an exercise
    GRegex *unwanted;
    const char *recipe;    // the exercise's CMakeLists.txt
    GHashTable *solutions; // their hashes
    GError *error;
} Copying;

// An instructor's own attempts lie beside the student's file, under any name.
static bool is_private(const Copying *copying, const Entry *entry)
{
    if (copying->exercise == NULL || g_str_has_prefix(entry->path, "grading/stub/"))
        return false;
    for (char **file = copying->exercise->files; *file != NULL; file++)
        if (g_str_equal(entry->path, *file) ||
            (g_str_has_prefix(entry->path, *file) && entry->path[strlen(*file)] == '.'))
            return true;
    if (strstr(entry->path, ".cu") == NULL || g_str_has_suffix(entry->path, ".cuh"))
        return false;
    g_autofree char *escaped = g_regex_escape_string(entry->path, -1);
    g_autofree char *named = g_strconcat("[\\s(\"]", escaped, "[\\s)\"]", NULL);
    return !g_regex_match_simple(named, copying->recipe, 0, 0);
}

static WalkStep copy_entry(const Entry *entry, void *context)
{
    Copying *copying = context;
    if (g_regex_match(copying->unwanted, entry->path, 0, NULL))
        return WALK_SKIP_FOLDER;
    if (entry->kind != ENTRY_FILE || is_private(copying, entry))
        return WALK_ON;
    g_autofree char *hash = source_hash(entry->disk_path);
    if (hash != NULL && g_hash_table_contains(copying->solutions, hash)) {
        g_set_error(&copying->error, WORKBOOK_ERROR, 0, "%s is a copy of a solution: remove it",
                    entry->disk_path);
        return WALK_STOP;
    }
    // Of what is not text, only pictures: a program or an object file could hold an answer.
    if (hash == NULL && !g_regex_match_simple("\\.(png|jpe?g|gif|p[bgp]m|svg)$", entry->path, 0, 0))
        return WALK_ON;
    g_autofree char *path = g_build_filename(copying->target, entry->path, NULL);
    return store_copy(entry->disk_path, path, &copying->error) ? WALK_ON : WALK_STOP;
}

static bool copy_tree(Copying copying, const char *from, GError **error)
{
    if (!walk_folder(from, copy_entry, &copying, error))
        return false;
    if (copying.error == NULL)
        return true;
    g_propagate_error(error, copying.error);
    return false;
}

static bool copy_exercise(const Workspace *workspace, Copying copying, const char *folder,
                          GError **error)
{
    const Exercise *exercise = copying.exercise;
    g_autofree char *target = g_build_filename(folder, "chapters", exercise->name, NULL);
    g_autofree char *recipe_path = g_build_filename(exercise->folder, "CMakeLists.txt", NULL);
    g_autofree char *recipe = source_read(recipe_path, error);
    copying.target = target;
    copying.recipe = recipe;
    if (recipe == NULL || !copy_tree(copying, exercise->folder, error))
        return false;
    for (size_t i = 0; exercise->files[i] != NULL; i++) {
        g_autofree char *stub = exercise_stub_path(exercise, i);
        g_autofree char *path = g_build_filename(target, exercise->files[i], NULL);
        if (!store_copy(stub, path, error))
            return false;
    }
    // A handout of a handout has the counts already, and no solution to count.
    g_autofree char *counts = g_build_filename(target, "grading/textbook_counts.json", NULL);
    g_autofree char *textbook = exercise_solution_path(exercise, SOLUTION_TEXTBOOK, 0);
    return !WORKBOOK_SIMULATOR || (textbook == NULL && g_file_test(counts, G_FILE_TEST_EXISTS)) ||
           grade_record_textbook(workspace, exercise, counts, error);
}

static WalkStep add_hash(const Entry *entry, void *hashes)
{
    char *hash =
        entry->kind == ENTRY_FILE && entry->size > 0 ? source_hash(entry->disk_path) : NULL;
    if (hash != NULL)
        g_hash_table_add(hashes, hash);
    return WALK_ON;
}

bool handout_template(const Workspace *workspace, const char *name, const char *folder,
                      const char *path, GError **error)
{
    g_autofree char *from =
        g_build_filename(workspace->share, "harness/class/handout/templates", name, NULL);
    g_autofree char *to = g_build_filename(folder, path, NULL);
    return store_copy(from, to, error);
}

static bool copy_workbook(const Workspace *workspace, Copying copying, const char *folder,
                          GError **error)
{
    static const struct {
        const char *name;
        bool is_needed;
    } parts[] = {{"workbook", true},       {"CMakeLists.txt", true},     {"harness", true},
                 {"common", true},         {"CMakePresets.json", false}, {"LICENSE", false},
                 {"docs", false},          {".gitignore", false},        {".gitattributes", false},
                 {".clang-format", false}, {".devcontainer", false}};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *from = g_build_filename(workspace->share, parts[i].name, NULL);
        g_autofree char *to = g_build_filename(folder, parts[i].name, NULL);
        if (!parts[i].is_needed && !g_file_test(from, G_FILE_TEST_EXISTS))
            continue;
        copying.target = to;
        if (g_file_test(from, G_FILE_TEST_IS_DIR) ? !copy_tree(copying, from, error)
                                                  : !store_copy(from, to, error))
            return false;
    }
    return handout_template(workspace, "handout.md", folder, "README.md", error) &&
           handout_template(workspace, "grade.yml", folder, ".github/workflows/grade.yml", error);
}

bool handout_stage(const Workspace *workspace, const Course *course, const GPtrArray *exercises,
                   const char *folder, GError **error)
{
    g_autoptr(GHashTable) solutions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *solutions_folder = g_build_filename(workspace->share, "solutions", NULL);
    walk_folder(solutions_folder, add_hash, solutions, NULL);
    // What builds and editors leave behind.
    g_autoptr(GRegex) unwanted =
        g_regex_new("(^|/)([.#]|(cmake-)?build[^/]*/|CMakeFiles/)|"
                    "(~|\\.(ptx|ii|gpu|cudafe1\\..*|fatbin\\.c|s|bak|orig|rej|patch|diff))$",
                    0, 0, NULL);
    Copying copying = {.unwanted = unwanted, .solutions = solutions};
    if (!copy_workbook(workspace, copying, folder, error))
        return false;
    for (guint i = 0; i < exercises->len; i++) {
        copying.exercise = exercises->pdata[i];
        if (!copy_exercise(workspace, copying, folder, error))
            return false;
    }
    if (course->settings == NULL)
        return true;
    g_autofree char *text = course_to_text(course, exercises);
    g_autofree char *path = g_build_filename(folder, COURSE_FILE, NULL);
    return store_bytes(path, text, -1, error);
}
