// workbook reset: puts an exercise's stubs and headers back, after keeping a copy of the student's.
#include "course/hints.h"

#include "base/store.h"
#include "cli/command.h"
#include "report/writer.h"

#include <gio/gio.h>
#include <glib/gstdio.h>

enum { FOLDER_MODE = 0777, FILE_MODE = 0666 };

extern const Command reset_command;

// One of the student's files that is not as it was released.
typedef struct {
    char *name;
    char *path;
    GBytes *stub;
    GBytes *work; // NULL if the file is missing
} Change;

static void change_clear(void *data)
{
    Change *change = data;
    g_free(change->name);
    g_free(change->path);
    g_bytes_unref(change->stub);
    g_bytes_unref(change->work);
}

static GBytes *read_bytes(const char *path, GError **error)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    return g_file_load_bytes(file, NULL, NULL, error);
}

static bool write_bytes(const char *path, GBytes *bytes, GError **error)
{
    gsize size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    return g_file_set_contents_full(path, size ? data : "", (gssize)size,
                                    G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                    FILE_MODE, error);
}

static bool add_change(const Exercise *exercise, const char *name, const char *released,
                       GArray *changes, GError **error)
{
    g_autofree char *path = g_build_filename(exercise->student_folder, name, NULL);
    const bool exists = g_file_test(path, G_FILE_TEST_EXISTS);
    g_autoptr(GBytes) stub = read_bytes(released, error);
    g_autoptr(GBytes) work = stub && exists ? read_bytes(path, error) : NULL;
    if (!stub || (exists && !work))
        return false;
    if (work && g_bytes_equal(work, stub))
        return true;
    const Change change = {g_strdup(name), g_steal_pointer(&path), g_steal_pointer(&stub),
                           g_steal_pointer(&work)};
    g_array_append_val(changes, change);
    return true;
}

static bool find_changes(const Exercise *exercise, GArray *changes, GError **error)
{
    for (size_t i = 0; exercise->files[i]; i++) {
        g_autofree char *stub = exercise_stub_path(exercise, i);
        if (!add_change(exercise, exercise->files[i], stub, changes, error))
            return false;
    }
    g_autoptr(GPtrArray) headers = exercise_released_headers(exercise);
    for (guint i = 0; i < headers->len; i++) {
        g_autofree char *name = g_path_get_basename(headers->pdata[i]);
        if (!g_strv_contains((const char *const *)exercise->files, name) &&
            !add_change(exercise, name, headers->pdata[i], changes, error))
            return false;
    }
    return true;
}

// A new .workbook/saved/NAME/N, so that no copy ever replaces another.
static char *make_copy_folder(const Context *context, const Exercise *exercise, GError **error)
{
    g_autofree char *saved = workspace_state_path(context->workspace, "saved");
    g_autofree char *parent = g_build_filename(saved, exercise->name, NULL);
    const unsigned number = store_numbered_folder(parent, error);
    return number > 0 ? g_strdup_printf("%s/%u", parent, number) : NULL;
}

static void say(const char *what, const char *path)
{
    g_autofree char *shown = path_for_display(path);
    Writer writer = writer_start(text_style_for(stdout));
    writer_put(&writer, INK_PLAIN, "%s %s", what, shown);
    writer_end_line(&writer);
    writer_print(&writer, stdout);
}

static bool keep_copies(const Context *context, const Exercise *exercise, const GArray *changes,
                        GError **error)
{
    g_autofree char *folder = NULL;
    for (guint i = 0; i < changes->len; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        if (!change->work)
            continue;
        folder = folder ? folder : make_copy_folder(context, exercise, error);
        if (!folder)
            return false;
        g_autofree char *copy = g_build_filename(folder, change->name, NULL);
        if (!write_bytes(copy, change->work, error))
            return false;
        say("Kept your work as", copy);
    }
    return true;
}

static int run(const Context *context, int argc, char **argv)
{
    g_auto(GStrv) arguments = command_parse(&reset_command, NULL, argc, argv, 0, 1);
    const Exercise *exercise = arguments ? command_exercise(context, arguments[0]) : NULL;
    if (!exercise)
        return EXIT_USAGE;

    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(Change));
    g_array_set_clear_func(changes, change_clear);
    if (!find_changes(exercise, changes, &error) ||
        !keep_copies(context, exercise, changes, &error))
        return command_fail(EXIT_NO_VERDICT, "nothing was reset: %s", error->message);

    g_mkdir_with_parents(exercise->student_folder, FOLDER_MODE); // if this fails, writing says so
    for (guint i = 0; i < changes->len; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        if (!write_bytes(change->path, change->stub, &error))
            return command_fail(EXIT_NO_VERDICT, "%s", error->message);
        const bool is_stub = g_strv_contains((const char *const *)exercise->files, change->name);
        say(is_stub ? "Restored the stub" : "Restored the header", change->path);
    }
    if (exercise->fault)
        printf("The exercise's grading data is still broken: %s\n", exercise->fault);
    else if (changes->len == 0)
        printf("%s is already as it started.\n", exercise->name);
    hints_forget(context->workspace, exercise);
    return 0;
}

const Command reset_command = {"reset", "[EXERCISE]",
                               "Restore an exercise's stub, and keep a copy of your work", run};
