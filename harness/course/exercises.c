// Reads the exercises' folders. What is wrong with one exercise stays in it, as its fault.
#include "course/exercises.h"

#include "base/files.h"
#include "base/source.h"
#include "course/chapters.h"
#include "course/settings_load.h"

#include <string.h>

static void destroy_exercise(void *pointer)
{
    Exercise *exercise = pointer;
    g_free(exercise->name);
    g_free(exercise->id);
    g_free(exercise->chapter);
    g_free(exercise->title);
    g_free(exercise->folder);
    g_free(exercise->grading_folder);
    g_free(exercise->solutions_folder);
    g_free(exercise->student_folder);
    g_strfreev(exercise->files);
    settings_destroy(exercise->settings);
    g_free(exercise->fault);
    g_free(exercise);
}

// Unless the settings list them, the stubs tell which files are the student's. So `reset` works
// even when the settings are broken.
static char **files_by_stubs(const Exercise *exercise)
{
    g_autofree char *folder = g_build_filename(exercise->grading_folder, "stub", NULL);
    g_autoptr(GPtrArray) stubs = files_list(folder, "*.cu");
    g_autofree char *main_file = g_strconcat(strchr(exercise->name, '_') + 1, ".cu", NULL);
    GPtrArray *files = g_ptr_array_new();
    for (guint i = 0; i < stubs->len; i++) {
        char *name = g_path_get_basename(stubs->pdata[i]);
        g_ptr_array_insert(files, g_str_equal(name, main_file) ? 0 : -1, name);
    }
    if (files->len == 0)
        g_ptr_array_add(files, g_steal_pointer(&main_file));
    g_ptr_array_add(files, NULL);
    return (char **)g_ptr_array_free(files, FALSE);
}

typedef struct {
    const Workspace *workspace;
    const char *const *ours;
    const char *folder; // the chapter's
    GPtrArray *found;   // its exercises so far, the main one first
} Search;

static void add_exercise(const Search *search, const char *name, const char *grading_folder)
{
    const Workspace *workspace = search->workspace;
    Exercise *exercise = g_new0(Exercise, 1);
    exercise->name = g_strdup(name);
    exercise->id = g_strndup(name, strcspn(name, "_"));
    exercise->chapter = g_path_get_basename(search->folder);
    exercise->number =
        g_ascii_isdigit(*name) ? (unsigned)g_ascii_strtoull(name, NULL, 10) : G_MAXUINT;
    exercise->is_step = search->found->len > 0;
    exercise->is_ours = g_strv_contains(search->ours, name);
    exercise->folder = g_strdup(search->folder);
    exercise->grading_folder = g_strdup(grading_folder);
    g_autofree char *solutions = g_canonicalize_filename(
        exercise->is_step ? "../../../../solutions" : "../../../solutions", grading_folder);
    exercise->solutions_folder = g_build_filename(solutions, name, NULL);
    exercise->student_folder =
        g_build_filename(workspace->home, "chapters", exercise->chapter, NULL);

    Settings *settings = exercise->settings = settings_load(workspace, grading_folder);
    if (settings->faults->len > 0)
        exercise->fault = g_strdup(settings->faults->pdata[0]);
    exercise->title = settings_text(settings, settings->own_group, "title");
    if (exercise->title == NULL)
        exercise->title = g_strdup(name);
    exercise->files = settings_list(settings, settings->own_group, "files");
    if (exercise->files[0] == NULL || exercise->fault != NULL) {
        g_strfreev(exercise->files);
        exercise->files = files_by_stubs(exercise);
    }
    g_ptr_array_add(search->found, exercise);
}

// A step's folder is named like "08a_warp_sum", after its chapter's number. Of a step and its
// backup, the shorter name comes first.
static void add_steps(const Search *search, const char *chapter_folder)
{
    const Exercise *main_exercise = search->found->pdata[0];
    g_autofree char *grading = g_build_filename(chapter_folder, "grading", NULL);
    g_autofree char *pattern = g_strdup_printf("\\A%s[a-z]_\\w+\\z", main_exercise->id);
    g_autoptr(GPtrArray) folders = files_list(grading, "*_*");
    for (guint i = 0; i < folders->len; i++) {
        g_autofree char *name = g_path_get_basename(folders->pdata[i]);
        bool is_copy = false;
        for (guint k = 1; k < search->found->len; k++)
            is_copy |= g_str_has_prefix(name, ((const Exercise *)search->found->pdata[k])->name);
        if (!is_copy && g_regex_match_simple(pattern, name, G_REGEX_RAW, 0) &&
            settings_mark_folder(folders->pdata[i]))
            add_exercise(search, name, folders->pdata[i]);
    }
}

static void set_fault(Exercise *exercise, const char *group, const char *key, const char *message)
{
    g_autofree char *place = settings_place(exercise->settings, group, key);
    if (exercise->fault == NULL)
        exercise->fault = g_strdup_printf("%s: %s", place, message);
}

// Sorts as the exercise stands in its chapter: steps by their letters and then the main one, but a
// step with `after = ID` straight after that exercise. NULL if that leads nowhere.
static char *place_in_chapter(const GPtrArray *siblings, const Exercise *exercise, guint depth)
{
    if (exercise == NULL || depth > siblings->len)
        return NULL;
    if (!exercise->is_step)
        return g_strdup("~");
    g_autofree char *after = settings_text(exercise->settings, "exercise", "after");
    g_autofree char *start =
        after != NULL ? place_in_chapter(siblings, exercises_find(siblings, after), depth + 1)
                      : g_strdup("");
    return start != NULL ? g_strconcat(start, " ", exercise->name, NULL) : NULL;
}

static void add_chapter(Search search, GHashTable *places)
{
    g_autoptr(GPtrArray) found = search.found = g_ptr_array_new();
    g_autofree char *name = g_path_get_basename(search.folder);
    g_autofree char *grading = g_build_filename(search.folder, "grading", NULL);
    add_exercise(&search, name, grading);
    add_steps(&search, search.folder);
    add_steps(&search, ((const Exercise *)found->pdata[0])->student_folder);
    for (guint i = 0; i < found->len; i++) {
        Exercise *exercise = found->pdata[i];
        g_autofree char *place = place_in_chapter(found, exercise, 0);
        if (place == NULL)
            set_fault(exercise, "exercise", "after",
                      "`after` must name another exercise of this chapter, and make no circle");
        g_hash_table_insert(
            places, exercise,
            g_strdup_printf("%010u %s %s", exercise->number, name, place ? place : exercise->name));
    }
}

static int by_place(const void *left, const void *right, void *places)
{
    return strcmp(g_hash_table_lookup(places, *(void *const *)left),
                  g_hash_table_lookup(places, *(void *const *)right));
}

static char **read_ours(const Workspace *workspace)
{
    g_autofree char *path =
        g_build_filename(workspace->share, "common/grading/exercises.txt", NULL);
    g_autofree char *text = source_read(path, NULL);
    return g_strsplit(text != NULL ? text : "", "\n", -1);
}

GPtrArray *exercises_load(const Workspace *workspace)
{
    g_auto(GStrv) ours = read_ours(workspace);
    g_autoptr(GPtrArray) folders = chapters_find_folders(workspace, (const char *const *)ours);
    g_autoptr(GHashTable) places = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (guint i = 0; i < folders->len; i++)
        add_chapter((Search){workspace, (const char *const *)ours, folders->pdata[i], NULL},
                    places);

    GPtrArray *exercises = g_ptr_array_new_with_free_func(destroy_exercise);
    GHashTableIter each;
    g_hash_table_iter_init(&each, places);
    for (void *exercise; g_hash_table_iter_next(&each, &exercise, NULL);)
        g_ptr_array_add(exercises, exercise);
    g_ptr_array_sort_with_data(exercises, by_place, places);
    for (guint i = 0; i < exercises->len; i++) {
        Exercise *exercise = exercises->pdata[i];
        exercise->is_displaced = exercises_find(exercises, exercise->id) != exercise;
    }
    return exercises;
}

GPtrArray *exercises_strays(const Workspace *workspace)
{
    g_autoptr(GPtrArray) exercises = exercises_load(workspace);
    g_autofree char *root = g_build_filename(workspace->home, "chapters", NULL);
    g_autoptr(GPtrArray) entries = files_list(root, "*");
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < entries->len; i++) {
        g_autofree char *name = g_filename_display_basename(entries->pdata[i]);
        const Exercise *exercise = exercises_find(exercises, name);
        if ((exercise == NULL || !g_str_equal(exercise->chapter, name)) && *name != '.' &&
            g_file_test(entries->pdata[i], G_FILE_TEST_IS_DIR))
            g_ptr_array_add(names, g_steal_pointer(&name));
    }
    return names;
}
