// Fills in the templates of an exercise's files.
#include "author/new.h"

#include "base/source.h"

#include <gio/gio.h>

typedef struct {
    const char *template;
    const char *path; // from the home, with the same marks as a template
    bool is_for_steps;
} Part;

#define LESSON "chapters/@CHAPTER@/README.md"

static const Part parts[] = {
    {"README.md", LESSON, false},
    {"CMakeLists.txt", "chapters/@CHAPTER@/CMakeLists.txt", false},
    {"main.c", "chapters/@CHAPTER@/main.c", false},
    {"stub.cu", "chapters/@CHAPTER@/@WORD@.cu", true},
    {"stub.cu", "@GRADING@/stub/@WORD@.cu", true},
    {"cases.c", "@GRADING@/cases.c", true},
    {"exercise.ini", "@GRADING@/exercise.ini", true},
    {"textbook.cu", "solutions/@NAME@/textbook.cu", true},
    {"samples.txt", "solutions/@NAME@/samples.txt", true},
    {"section.md", LESSON, true},
};

static bool is_step(const NewName *name)
{
    return !g_str_equal(name->name, name->chapter);
}

static char *fill_in(const char *text, const NewName *name)
{
    const char *number = name->id + (name->id[0] == '0');
    g_autofree char *title = g_strdelimit(g_strdup(name->word), "_", ' ');
    g_autofree char *section =
        is_step(name) ? g_strdup_printf("Step %s: %s", number, title) : g_strdup("The task");
    title[0] = g_ascii_toupper(title[0]);
    const char *const marks[][2] = {
        {"@GRADING@",
         is_step(name) ? "chapters/@CHAPTER@/grading/@NAME@" : "chapters/@CHAPTER@/grading"},
        {"@CHAPTER@", name->chapter},
        {"@NAME@", name->name},
        {"@ID@", name->id},
        {"@NUMBER@", number},
        {"@WORD@", name->word},
        {"@TITLE@", title},
        {"@SECTION@", section},
    };
    GString *filled = g_string_new(text);
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        g_string_replace(filled, marks[i][0], marks[i][1], 0);
    return g_string_free(filled, FALSE);
}

static bool append(const char *path, const char *text, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0777); // if this fails, opening says so
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(GOutputStream) out =
        (GOutputStream *)g_file_append_to(file, G_FILE_CREATE_NONE, NULL, error);
    return out != NULL && g_output_stream_printf(out, NULL, NULL, error, "%s", text) &&
           g_output_stream_close(out, NULL, error);
}

// Adds each file's path and then its text to `plan`.
static bool plan_files(const Workspace *workspace, const NewName *name, GPtrArray *plan,
                       GError **error)
{
    for (size_t i = 0; name->name != NULL && i < G_N_ELEMENTS(parts); i++) {
        if (is_step(name) && !parts[i].is_for_steps)
            continue;
        g_autofree char *template_path = g_strdup_printf("%s/harness/author/templates/%s.in",
                                                         workspace->share, parts[i].template);
        g_autofree char *template = source_read(template_path, error);
        if (template == NULL)
            return false;
        g_autofree char *relative = fill_in(parts[i].path, name);
        char *path = g_build_filename(workspace->home, relative, NULL);
        g_ptr_array_add(plan, path);
        g_ptr_array_add(plan, fill_in(template, name));
        const bool may_exist = is_step(name) && g_str_equal(parts[i].path, LESSON);
        if (!may_exist && g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK)) {
            g_set_error(error, WORKBOOK_ERROR, 0, "%s exists, so nothing was written", path);
            return false;
        }
    }
    return true;
}

bool new_write(const Workspace *workspace, const NewName *chapter, const NewName *step,
               GPtrArray *paths, GError **error)
{
    g_autoptr(GPtrArray) plan = g_ptr_array_new_with_free_func(g_free);
    if (!plan_files(workspace, chapter, plan, error) || !plan_files(workspace, step, plan, error))
        return false;
    for (guint i = 0; i < plan->len; i += 2) {
        const char *path = plan->pdata[i];
        if (!append(path, plan->pdata[i + 1], error))
            return false;
        if (!g_ptr_array_find_with_equal_func(paths, path, g_str_equal, NULL))
            g_ptr_array_add(paths, g_strdup(path));
    }
    return true;
}
