// Finds the files that belong to an exercise.
#include "course/exercise.h"

#include "base/files.h"
#include "base/source.h"

#include <string.h>

char *exercise_student_path(const Exercise *exercise, size_t index)
{
    return g_build_filename(exercise->student_folder, exercise->files[index], NULL);
}

char *exercise_stub_path(const Exercise *exercise, size_t index)
{
    return g_build_filename(exercise->grading_folder, "stub", exercise->files[index], NULL);
}

char *exercise_solution_path(const Exercise *exercise, SolutionKind kind, size_t index)
{
    static const char *const names[] = {
        [SOLUTION_TEXTBOOK] = "textbook", [SOLUTION_TUNED] = "tuned", [SOLUTION_PEER] = "peer"};
    g_return_val_if_fail(kind != SOLUTION_NONE, NULL);
    g_autofree char *file = index == 0
                                ? g_strconcat(names[kind], ".cu", NULL)
                                : g_strconcat(names[kind], "_", exercise->files[index], NULL);
    g_autofree char *path = g_build_filename(exercise->solutions_folder, file, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&path);
    return kind == SOLUTION_TUNED ? exercise_solution_path(exercise, SOLUTION_TEXTBOOK, index)
                                  : NULL;
}

static int compare_rungs(const void *first, const void *second)
{
    return strverscmp(*(const char *const *)first, *(const char *const *)second); // 9 before 10
}

GPtrArray *exercise_rung_paths(const Exercise *exercise)
{
    GPtrArray *paths = files_list(exercise->solutions_folder, "rung_*.cu");
    g_ptr_array_sort(paths, compare_rungs);
    return paths;
}

static bool belongs_to_a_step(const Exercise *exercise, const char *header)
{
    g_autoptr(GPtrArray) steps = files_list(exercise->grading_folder, "*_*");
    for (guint i = 0; i < steps->len; i++) {
        g_autofree char *path = g_build_filename(steps->pdata[i], "stub", header, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return true;
    }
    return false;
}

GPtrArray *exercise_released_headers(const Exercise *exercise)
{
    static const char *const patterns[] = {"*.h", "*.cuh"};
    g_autofree char *stubs = g_build_filename(exercise->grading_folder, "stub", NULL);
    GPtrArray *headers = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
        g_ptr_array_extend_and_steal(headers, files_list(stubs, patterns[i]));
        if (exercise->is_step)
            continue;
        g_autoptr(GPtrArray) others = files_list(exercise->folder, patterns[i]);
        for (guint k = 0; k < others->len; k++) {
            g_autofree char *name = g_path_get_basename(others->pdata[k]);
            g_autofree char *released = g_build_filename(stubs, name, NULL);
            if (!g_file_test(released, G_FILE_TEST_EXISTS) && !belongs_to_a_step(exercise, name) &&
                g_file_test(others->pdata[k], G_FILE_TEST_IS_REGULAR))
                g_ptr_array_add(headers, g_strdup(others->pdata[k]));
        }
    }
    return headers;
}

bool exercise_is_absent_step(const Exercise *exercise)
{
    g_autofree char *path = exercise_student_path(exercise, 0);
    return exercise->is_step && !g_file_test(path, G_FILE_TEST_EXISTS);
}

bool exercise_is_untouched(const Exercise *exercise)
{
    for (size_t i = 0; exercise->files[i] != NULL; i++) {
        g_autofree char *student_path = exercise_student_path(exercise, i);
        g_autofree char *stub_path = exercise_stub_path(exercise, i);
        g_autofree char *student = source_read(student_path, NULL);
        g_autofree char *stub = source_read(stub_path, NULL);
        if (student == NULL || g_strcmp0(student, stub) != 0)
            return false;
    }
    return true;
}

static void hash_add_folder(GChecksum *hash, const char *parent, const char *folder,
                            const char *pattern)
{
    g_autofree char *path = g_build_filename(parent, folder, NULL);
    g_autoptr(GPtrArray) files = files_list(path, pattern);
    for (guint i = 0; i < files->len; i++)
        hash_add_file(hash, files->pdata[i]);
}

char *exercise_fingerprint(const Workspace *workspace, const Exercise *exercise)
{
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    hash_add_text(hash, workspace->version);
    hash_add_text(hash, workspace->toolchain.cuda_version);
    hash_add_folder(hash, workspace->lib, "", "harness.sha256");
    hash_add_folder(hash, workspace->share, "common", "*.h");
    g_autoptr(GPtrArray) headers = exercise_released_headers(exercise);
    for (guint i = 0; i < headers->len; i++)
        hash_add_file(hash, headers->pdata[i]);
    hash_add_folder(hash, workspace->share, "common/grading", "*.h");
    hash_add_folder(hash, exercise->grading_folder, "", "*.c");
    hash_add_folder(hash, exercise->grading_folder, "", "*.h");
    hash_add_folder(hash, exercise->grading_folder, "", TEXTBOOK_COUNTS_FILE);
    hash_add_folder(hash, exercise->grading_folder, "stub", "*.cu"); // one may hold the contract
    if (exercise->is_step) // its cases may share a header with the chapter's
        hash_add_folder(hash, exercise->grading_folder, "..", "*.h");
    // Not the file's text, so that a new hint or comment regrades nobody.
    g_autofree char *settings = g_key_file_to_data(exercise->settings->keys, NULL, NULL);
    hash_add_text(hash, settings);
    hash_add_text(hash, exercise->fault != NULL ? exercise->fault : "");
    hash_add_folder(hash, workspace->share, "solutions", "*.h");
    hash_add_folder(hash, exercise->solutions_folder, "", "t*.cu"); // textbook and tuned
    return g_strdup(g_checksum_get_string(hash));
}
