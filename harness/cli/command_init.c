// `workbook init DIR`: lays out a student's exercises in a folder of their own. It only adds what
// is missing, so running it again loses no work.
#include "cli/command.h"

#include "update/layout.h"

#include <gio/gio.h>
#include <stdio.h>

static int run(const Context *context, int argc, char **argv);

const Command init_command = {
    .name = "init",
    .arguments = "DIR",
    .summary = "Start a workbook of your own in DIR",
    .run = run,
};

// The next `init` would take such a folder for a part of the workbook.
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

    LayoutCounts counts = {0};
    g_autoptr(GError) error = NULL;
    if (!layout_add_missing(context->workspace, context->exercises, home, &counts, &error))
        return command_fail(EXIT_NO_VERDICT, "%s", error->message);
    g_autofree char *quoted = g_shell_quote(home);
    if (counts.added_files == 0)
        printf("The workbook there is already complete; nothing was changed.\n");
    else
        printf("Your workbook is ready, with %u chapters.\n", counts.chapters);
    printf("Next: cd %s && ./workbook\n", quoted);
    return 0;
}
