// Reads the chapters' folders.
#include "grade/chapter.h"

#include "grade/files.h"
#include "grade/grade.h"

#include <string.h>

static void destroy_chapter(void *pointer)
{
    Chapter *chapter = pointer;
    g_free(chapter->name);
    g_free(chapter->title);
    g_free(chapter->folder);
    g_free(chapter->student_folder);
    g_strfreev(chapter->files);
    g_key_file_unref(chapter->settings);
    g_free(chapter);
}

static bool read_settings(Chapter *chapter, const char *path, GError **error)
{
    if (!g_key_file_load_from_file(chapter->settings, path, G_KEY_FILE_NONE, error))
        return false;
    chapter->title = g_key_file_get_string(chapter->settings, "chapter", "title", error);
    if (chapter->title == NULL)
        return false;
    chapter->files = g_key_file_get_string_list(chapter->settings, "chapter", "files", NULL, error);
    if (chapter->files == NULL)
        return false;
    for (char **file = chapter->files; *file != NULL; file++)
        g_strstrip(*file);
    if (chapter->files[0] == NULL)
        g_set_error(error, WORKBOOK_ERROR, 0, "`files` names no file");
    return chapter->files[0] != NULL;
}

GPtrArray *chapters_load(const Workspace *workspace, GError **error)
{
    g_autoptr(GPtrArray) chapters = g_ptr_array_new_with_free_func(destroy_chapter);
    g_autofree char *root = g_build_filename(workspace->share, "chapters", NULL);
    g_autoptr(GPtrArray) folders = files_list(root, "??_*");
    for (guint i = 0; i < folders->len; i++) {
        g_autofree char *path = g_build_filename(folders->pdata[i], "grading/chapter.ini", NULL);
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            continue;
        Chapter *chapter = g_new0(Chapter, 1);
        chapter->name = g_path_get_basename(folders->pdata[i]);
        chapter->number = (unsigned)g_ascii_strtoull(chapter->name, NULL, 10);
        chapter->folder = g_strdup(folders->pdata[i]);
        chapter->student_folder =
            g_build_filename(workspace->home, "chapters", chapter->name, NULL);
        chapter->settings = g_key_file_new();
        g_ptr_array_add(chapters, chapter);
        if (!read_settings(chapter, path, error)) {
            g_prefix_error(error, "%s: ", path);
            return NULL;
        }
    }
    return g_steal_pointer(&chapters);
}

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
    hash_add_folder(hash, chapter->folder, "", "*.h");
    hash_add_folder(hash, chapter->folder, "", "*.cuh");
    hash_add_folder(hash, chapter->folder, "grading", "*.c");
    hash_add_folder(hash, chapter->folder, "grading", "*.h");
    hash_add_folder(hash, chapter->folder, "grading", "chapter.ini");
    hash_add_folder(hash, chapter->folder, "grading", "textbook_counts.json");
    hash_add_folder(hash, workspace->share, "solutions", "*.h");
    g_autofree char *solutions = g_build_filename("solutions", chapter->name, NULL);
    hash_add_folder(hash, workspace->share, solutions, "t*.cu"); // textbook and tuned
    return g_strdup(g_checksum_get_string(hash));
}
