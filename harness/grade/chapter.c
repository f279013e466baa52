// Finds a chapter, and the files that belong to it.
#include "grade/chapter.h"

#include "grade/files.h"
#include "grade/grade.h"

#include <string.h>

const Chapter *chapters_find(const GPtrArray *chapters, const char *text)
{
    g_autofree char *name = g_path_get_basename(text);
    guint64 number = 0;
    const bool is_number = g_ascii_string_to_unsigned(name, 10, 0, G_MAXUINT, &number, NULL);
    for (guint i = 0; i < chapters->len; i++) {
        const Chapter *chapter = chapters->pdata[i];
        if (is_number ? chapter->number == number : strcmp(chapter->name, name) == 0)
            return chapter;
    }
    return NULL;
}

char *chapter_student_path(const Chapter *chapter, size_t index)
{
    return g_build_filename(chapter->student_folder, chapter->files[index], NULL);
}

char *chapter_stub_path(const Chapter *chapter, size_t index)
{
    return g_build_filename(chapter->folder, "grading", "stub", chapter->files[index], NULL);
}

char *chapter_solution_path(const Workspace *workspace, const Chapter *chapter, SolutionKind kind,
                            size_t index)
{
    static const char *const names[] = {
        [SOLUTION_TEXTBOOK] = "textbook", [SOLUTION_TUNED] = "tuned", [SOLUTION_PEER] = "peer"};
    g_return_val_if_fail(kind != SOLUTION_NONE, NULL);
    g_autofree char *file = index == 0 ? g_strconcat(names[kind], ".cu", NULL)
                                       : g_strconcat(names[kind], "_", chapter->files[index], NULL);
    g_autofree char *path =
        g_build_filename(workspace->share, "solutions", chapter->name, file, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&path);
    return kind == SOLUTION_TUNED
               ? chapter_solution_path(workspace, chapter, SOLUTION_TEXTBOOK, index)
               : NULL;
}

GPtrArray *chapter_released_headers(const Chapter *chapter)
{
    static const char *const patterns[] = {"*.h", "*.cuh"};
    g_autofree char *stubs = g_build_filename(chapter->folder, "grading", "stub", NULL);
    GPtrArray *headers = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
        g_ptr_array_extend_and_steal(headers, files_list(stubs, patterns[i]));
        g_autoptr(GPtrArray) others = files_list(chapter->folder, patterns[i]);
        for (guint k = 0; k < others->len; k++) {
            g_autofree char *name = g_path_get_basename(others->pdata[k]);
            g_autofree char *released = g_build_filename(stubs, name, NULL);
            if (!g_file_test(released, G_FILE_TEST_EXISTS) &&
                g_file_test(others->pdata[k], G_FILE_TEST_IS_REGULAR))
                g_ptr_array_add(headers, g_strdup(others->pdata[k]));
        }
    }
    return headers;
}

bool chapter_is_untouched(const Chapter *chapter)
{
    for (size_t i = 0; chapter->files[i] != NULL; i++) {
        g_autofree char *student_path = chapter_student_path(chapter, i);
        g_autofree char *stub_path = chapter_stub_path(chapter, i);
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

char *chapter_fingerprint(const Workspace *workspace, const Chapter *chapter)
{
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    hash_add_text(hash, workspace->version);
    hash_add_text(hash, workspace->toolchain.cuda_version);
    hash_add_folder(hash, workspace->lib, "", "harness.sha256");
    hash_add_folder(hash, workspace->share, "common", "*.h");
    g_autoptr(GPtrArray) headers = chapter_released_headers(chapter);
    for (guint i = 0; i < headers->len; i++)
        hash_add_file(hash, headers->pdata[i]);
    hash_add_folder(hash, chapter->folder, "grading", "*.c");
    hash_add_folder(hash, chapter->folder, "grading", "*.h");
    hash_add_folder(hash, chapter->folder, "grading", "chapter.ini");
    hash_add_folder(hash, chapter->folder, "grading", "textbook_counts.json");
    hash_add_folder(hash, workspace->share, "solutions", "*.h");
    g_autofree char *solutions = g_build_filename("solutions", chapter->name, NULL);
    hash_add_folder(hash, workspace->share, solutions, "t*.cu"); // textbook and tuned
    return g_strdup(g_checksum_get_string(hash));
}
