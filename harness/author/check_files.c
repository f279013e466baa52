// Checks that an exercise's files are there, and that its folders mean what they seem to.
#include "author/check_parts.h"

#include "base/files.h"
#include "course/exercises.h"
#include "course/settings_load.h"

#include <string.h>

static bool has_entry(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

bool solutions_are_withheld(const Exercise *exercise)
{
    return !has_entry(exercise->solutions_folder, "textbook.cu") &&
           has_entry(exercise->grading_folder, TEXTBOOK_COUNTS_FILE);
}

const char *fault_in_data(const Workspace *workspace, const Exercise *exercise, const char *error)
{
    g_autofree char *common = g_build_filename(workspace->share, "common/grading", NULL);
    const char *const folders[] = {exercise->folder, exercise->student_folder, common};
    const char *first = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        const char *named = strstr(error, folders[i]);
        if (named != NULL && (first == NULL || named < first))
            first = named;
    }
    return first;
}

static void need_file(const char *folder, const char *name, const char *what, GString *remarks)
{
    if (!has_entry(folder, name))
        remark(remarks, REMARK_PROBLEM, "%s/%s:1: %s is missing", folder, name, what);
}

static void check_own_files(const Exercise *exercise, GString *remarks)
{
    g_autofree char *stubs = g_build_filename(exercise->grading_folder, "stub", NULL);
    for (size_t i = 0; exercise->files[i] != NULL; i++) {
        const char *file = exercise->files[i];
        g_autofree char *textbook = g_strconcat("textbook", i ? "_" : ".cu", i ? file : "", NULL);
        need_file(stubs, file, "the stub", remarks);
        if (!has_entry(exercise->folder, file))
            need_file(exercise->student_folder, file, "the student's copy of the stub", remarks);
        if (!solutions_are_withheld(exercise))
            need_file(exercise->solutions_folder, textbook, "the textbook solution", remarks);
    }
}

static void check_clash(const Exercise *exercise, const Exercise *other, GString *remarks)
{
    const char *path = exercise->settings->path;
    // A later release may take an id that an instructor has used, and that must break nothing.
    if (g_str_equal(exercise->id, other->id) && exercise->is_ours == other->is_ours)
        remark(remarks, REMARK_PROBLEM, "%s:1: %s has the id %s too", path, other->name, other->id);
    else if (g_str_equal(exercise->id, other->id) && other->is_ours)
        remark(remarks, REMARK_NOTE, "%s means this exercise, and not the workbook's %s",
               exercise->id, other->name);
    if (!g_str_equal(exercise->chapter, other->chapter))
        return;
    g_autofree char *place =
        settings_place(exercise->settings, exercise->settings->own_group, "files");
    for (char **file = exercise->files; *file != NULL; file++)
        if (g_strv_contains((const char *const *)other->files, *file))
            remark(remarks, REMARK_PROBLEM, "%s: %s is the student's file in %s too", place, *file,
                   other->name);
}

void check_files(const Exercise *exercise, const GPtrArray *exercises, GString *remarks)
{
    const Settings *settings = exercise->settings;
    const GPtrArray *const lists[] = {settings->faults, settings->doubts};
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++) {
        for (guint i = 0; i < lists[list]->len; i++) {
            const char *fault = lists[list]->pdata[i];
            const char *file = fault == settings->hints_fault ? settings->hints_path : NULL;
            if (file != NULL && !g_str_has_prefix(fault, file)) // in GLib's words
                remark(remarks, REMARK_PROBLEM, "%s:1: %s", file, fault);
            else
                remark_fault(remarks, fault);
        }
    }
    if (exercise->fault != NULL && settings->faults->len == 0)
        remark_fault(remarks, exercise->fault);
    check_own_files(exercise, remarks);
    for (guint i = 0; i < exercises->len; i++)
        if (exercises->pdata[i] != exercise)
            check_clash(exercise, exercises->pdata[i], remarks);
}

static void check_folder(const Exercise *exercise, const GPtrArray *exercises, const char *folder,
                         GString *remarks)
{
    g_autofree char *name = g_path_get_basename(folder);
    const Exercise *step = exercises_find(exercises, name);
    const bool is_marked = settings_mark_folder(folder);
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR) ||
        !(is_marked || g_ascii_isdigit(*name) || has_entry(folder, "stub")) ||
        (step != NULL && g_str_equal(step->name, name) &&
         g_str_equal(step->chapter, exercise->chapter)))
        return;
    g_autofree char *id = g_strndup(exercise->chapter, strcspn(exercise->chapter, "_"));
    g_autofree char *pattern = g_strdup_printf("\\A%s[a-z]_\\w+\\z", id);
    g_autofree char *naming = g_strdup_printf("its name must be like %sa_name", id);
    remark(remarks, REMARK_PROBLEM, "%s/exercise.ini:1: %s is not taken as a step: %s", folder,
           name,
           !g_regex_match_simple(pattern, name, G_REGEX_RAW, 0) ? naming
           : !is_marked ? "this file is missing"
                        : "its name starts with another step's, as a backup's does");
}

void check_step_folders(const Exercise *exercise, const GPtrArray *exercises, GString *remarks)
{
    const char *const chapters[] = {exercise->folder, exercise->student_folder};
    for (size_t i = g_str_equal(chapters[0], chapters[1]); i < G_N_ELEMENTS(chapters); i++) {
        g_autofree char *grading = g_build_filename(chapters[i], "grading", NULL);
        g_autoptr(GPtrArray) folders = files_list(grading, "*");
        for (guint k = 0; k < folders->len; k++)
            check_folder(exercise, exercises, folders->pdata[k], remarks);
    }
}
