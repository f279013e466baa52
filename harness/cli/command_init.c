// `workbook init DIR`: lays out a student's chapters in a folder of their own. It only adds what is
// missing, so running it again loses no work.
#include "cli/command.h"

#include <errno.h>
#include <gio/gio.h>
#include <glib/gstdio.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const Workspace *workspace;
    const char *home;
    unsigned files_added;
    GError *error;
} Layout;

static int run(const Context *context, int argc, char **argv);

const Command init_command = {
    .name = "init",
    .arguments = "DIR",
    .summary = "Start a workbook of your own in DIR",
    .run = run,
};

// `name` is relative to the new home.
static bool add_file(Layout *layout, const char *name, const char *bytes, gssize size,
                     bool executable)
{
    g_autofree char *path = g_build_filename(layout->home, name, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
        return true;
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0777) != 0) {
        g_set_error(&layout->error, WORKBOOK_ERROR, 0, "cannot make %s: %s", folder,
                    g_strerror(errno));
        return false;
    }
    layout->files_added++;
    return g_file_set_contents_full(path, bytes, size, G_FILE_SET_CONTENTS_CONSISTENT,
                                    executable ? 0777 : 0666, &layout->error);
}

static bool copy_file(Layout *layout, const char *source, const char *name)
{
    g_autofree char *bytes = NULL;
    gsize size = 0;
    GStatBuf status;
    const bool executable = g_stat(source, &status) == 0 && (status.st_mode & S_IXUSR);
    return g_file_get_contents(source, &bytes, &size, &layout->error) &&
           add_file(layout, name, bytes, (gssize)size, executable);
}

// Copies `share`/`name`, but for what only the grader reads, and what a build or an editor left.
static bool copy_tree(Layout *layout, const char *name)
{
    g_autofree char *source = g_build_filename(layout->workspace->share, name, NULL);
    if (!g_file_test(source, G_FILE_TEST_IS_DIR))
        return copy_file(layout, source, name);

    g_autoptr(GDir) folder = g_dir_open(source, 0, &layout->error);
    if (!folder)
        return false;
    for (const char *entry; (entry = g_dir_read_name(folder));) {
        const char *const left_out[] = {"grading", "build", "book", NULL};
        if (g_strv_contains(left_out, entry) || entry[0] == '.' || g_str_has_suffix(entry, "~"))
            continue;
        g_autofree char *child = g_build_filename(name, entry, NULL);
        if (!copy_tree(layout, child))
            return false;
    }
    return true;
}

static bool add_chapter(Layout *layout, const Chapter *chapter)
{
    g_autofree char *folder = g_build_filename("chapters", chapter->name, NULL);
    // The stubs go first: in a checkout, the files of the same name hold someone's work.
    for (size_t i = 0; chapter->files[i]; i++) {
        g_autofree char *stub = chapter_stub_path(chapter, i);
        g_autofree char *name = g_build_filename(folder, chapter->files[i], NULL);
        if (!copy_file(layout, stub, name))
            return false;
    }
    return copy_tree(layout, folder);
}

// So that `./workbook`, as the lessons write it, works there too.
static bool add_launcher(Layout *layout)
{
    g_autofree char *program = g_shell_quote(layout->workspace->program);
    g_autofree char *script = g_strdup_printf("#!/bin/sh\n"
                                              "# Runs the workbook program on this folder.\n"
                                              "WORKBOOK_HOME=$(dirname \"$(readlink -f \"$0\")\")\n"
                                              "export WORKBOOK_HOME\n"
                                              "exec %s \"$@\"\n",
                                              program);
    return add_file(layout, "workbook", script, -1, true);
}

static bool add_compile_commands(Layout *layout)
{
    const char *name = "compile_commands.json";
    g_autofree char *source = g_build_filename(layout->workspace->lib, name, NULL);
    json_error_t problem;
    json_t *entries = json_load_file(source, 0, &problem);
    if (!entries) {
        g_set_error(&layout->error, WORKBOOK_ERROR, 0, "%s: %s", source, problem.text);
        return false;
    }
    for (size_t i = 0; i < json_array_size(entries); i++)
        json_object_set_new(json_array_get(entries, i), "directory", json_string(layout->home));
    char *text = json_dumps(entries, JSON_INDENT(1));
    const bool added = add_file(layout, name, text, -1, false);
    free(text);
    json_decref(entries);
    return added;
}

static bool lay_out(Layout *layout, const GPtrArray *chapters)
{
    for (unsigned i = 0; i < chapters->len; i++)
        if (!add_chapter(layout, chapters->pdata[i]))
            return false;
    return copy_tree(layout, "common") && copy_tree(layout, "docs") && add_launcher(layout) &&
           add_compile_commands(layout);
}

// Copying a folder into itself would never end.
static bool is_inside_sources(const Workspace *workspace, const char *home)
{
    const char *const copied[] = {"chapters", "common", "docs"};
    g_autoptr(GFile) target = g_file_new_for_path(home);
    for (size_t i = 0; i < G_N_ELEMENTS(copied); i++) {
        g_autoptr(GFile) source = g_file_new_build_filename(workspace->share, copied[i], NULL);
        if (g_file_equal(target, source) || g_file_has_prefix(target, source))
            return true;
    }
    return false;
}

static int run(const Context *context, int argc, char **argv)
{
    g_auto(GStrv) arguments = command_parse(&init_command, NULL, argc, argv, 1, 1);
    if (!arguments)
        return EXIT_USAGE;
    if (arguments[0][0] == '\0')
        return command_fail(EXIT_USAGE, "the folder's name is empty");
    g_autofree char *home = g_canonicalize_filename(arguments[0], NULL);
    if (is_inside_sources(context->workspace, home))
        return command_fail(EXIT_USAGE,
                            "%s is among the workbook's own files: choose another "
                            "folder",
                            home);

    Layout layout = {.workspace = context->workspace, .home = home};
    if (!lay_out(&layout, context->chapters)) {
        g_autoptr(GError) error = layout.error;
        return command_fail(EXIT_NO_VERDICT, "%s", error->message);
    }
    g_autofree char *quoted = g_shell_quote(home);
    if (layout.files_added == 0)
        printf("The workbook there is already complete; nothing was changed.\n");
    else
        printf("Your workbook is ready, with %u chapters.\n", context->chapters->len);
    printf("Next: cd %s && ./workbook\n", quoted);
    return 0;
}
