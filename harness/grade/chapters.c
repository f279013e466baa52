// Reads the chapters' folders. What is wrong with one chapter stays in it, as its fault.
#include "grade/chapter.h"

#include "base/conflict.h"
#include "grade/build_fault.h"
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
    g_free(chapter->fault);
    g_free(chapter);
}

// GKeyFile does not say where it stopped: it is the last line of the shortest start that it
// refuses.
static unsigned refused_line(const char *text)
{
    unsigned line = 1;
    for (const char *end = strchr(text, '\n'); end != NULL; end = strchr(end + 1, '\n'), line++) {
        g_autoptr(GKeyFile) start = g_key_file_new();
        if (!g_key_file_load_from_data(start, text, (gsize)(end - text) + 1, G_KEY_FILE_NONE, NULL))
            break;
    }
    return line;
}

static char **read_file_names(GKeyFile *settings, GError **error)
{
    g_auto(GStrv) files = g_key_file_get_string_list(settings, "chapter", "files", NULL, error);
    if (files == NULL)
        return NULL;
    for (char **file = files; *file != NULL; file++)
        g_strstrip(*file);
    if (files[0] != NULL)
        return g_steal_pointer(&files);
    g_set_error(error, WORKBOOK_ERROR, 0, "`files` names no file");
    return NULL;
}

// Returns what is wrong with chapter.ini, or NULL.
static char *read_settings(Chapter *chapter)
{
    g_autofree char *path = g_build_filename(chapter->folder, "grading/chapter.ini", NULL);
    g_autoptr(GError) error = NULL;
    g_autofree char *text = source_read(path, &error);
    if (text == NULL)
        return g_strdup(error->message);
    if (!conflict_is_absent(text, &error))
        return g_strdup_printf("%s: %s", path, error->message);
    if (!g_key_file_load_from_data(chapter->settings, text, strlen(text), G_KEY_FILE_NONE, &error))
        return g_strdup_printf("%s:%u: %s", path, refused_line(text), error->message);
    chapter->title = g_key_file_get_string(chapter->settings, "chapter", "title", &error);
    if (chapter->title != NULL)
        chapter->files = read_file_names(chapter->settings, &error);
    return error != NULL ? g_strdup_printf("%s: %s", path, error->message) : NULL;
}

// Without chapter.ini the stubs tell which files are the student's, so `reset` still works.
static char **files_by_stubs(const Chapter *chapter)
{
    g_autofree char *folder = g_build_filename(chapter->folder, "grading/stub", NULL);
    g_autoptr(GPtrArray) stubs = files_list(folder, "*.cu");
    g_autofree char *main_file = g_strconcat(strchr(chapter->name, '_') + 1, ".cu", NULL);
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

// Returns why the build could not compile grading/`part`.c, or NULL.
static char *read_build_fault(const Chapter *chapter, const char *built, const char *part)
{
    g_autofree char *source = g_strdup_printf("%s/grading/%s.c", chapter->folder, part);
    return build_fault_read(source, built);
}

static Chapter *load_chapter(const Workspace *workspace, const char *folder, const char *built)
{
    Chapter *chapter = g_new0(Chapter, 1);
    chapter->name = g_path_get_basename(folder);
    chapter->number = (unsigned)g_ascii_strtoull(chapter->name, NULL, 10);
    chapter->folder = g_strdup(folder);
    chapter->student_folder = g_build_filename(workspace->home, "chapters", chapter->name, NULL);
    chapter->settings = g_key_file_new();
    chapter->fault = read_settings(chapter);
    if (chapter->title == NULL)
        chapter->title = g_strdup(chapter->name);
    if (chapter->files == NULL)
        chapter->files = files_by_stubs(chapter);
    static const char *const parts[] = {"cases", "call"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts) && chapter->fault == NULL; i++)
        chapter->fault = read_build_fault(chapter, built, parts[i]);
    return chapter;
}

// The build has told chapters from their copies, and made a folder for each chapter alone.
static char *built_folder(const Workspace *workspace, const char *folder)
{
    g_autofree char *name = g_path_get_basename(folder);
    g_autofree char *built = g_build_filename(workspace->lib, "chapters", name, NULL);
    return g_file_test(built, G_FILE_TEST_IS_DIR) ? g_steal_pointer(&built) : NULL;
}

GPtrArray *chapters_load(const Workspace *workspace)
{
    g_autofree char *root = g_build_filename(workspace->share, "chapters", NULL);
    GPtrArray *chapters = g_ptr_array_new_with_free_func(destroy_chapter);
    g_autoptr(GPtrArray) folders = files_list(root, "??_*");
    for (guint i = 0; i < folders->len; i++) {
        g_autofree char *built = built_folder(workspace, folders->pdata[i]);
        if (built != NULL)
            g_ptr_array_add(chapters, load_chapter(workspace, folders->pdata[i], built));
    }
    return chapters;
}

GPtrArray *chapters_strays(const Workspace *workspace)
{
    g_autofree char *root = g_build_filename(workspace->home, "chapters", NULL);
    g_autoptr(GPtrArray) entries = files_list(root, "*");
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < entries->len; i++) {
        g_autofree char *built = built_folder(workspace, entries->pdata[i]);
        g_autofree char *name = g_filename_display_basename(entries->pdata[i]);
        if (built == NULL && *name != '.' && g_file_test(entries->pdata[i], G_FILE_TEST_IS_DIR))
            g_ptr_array_add(names, g_steal_pointer(&name));
    }
    return names;
}
