// `workbook book`: builds the lessons and the manual as a web site, with docs/book/build.
#include "cli/command.h"
#include "cli/script.h"

#include <stdio.h>

static int run(const Context *context, int argc, char **argv);

const Command book_command = {
    .name = "book",
    .arguments = "[--out DIR] [--strict]",
    .summary = "Build the lessons and the manual as a book for the browser",
    .run = run,
};

static int run(const Context *context, int argc, char **argv)
{
    g_autofree char *out = NULL;
    gboolean strict = FALSE;
    const GOptionEntry entries[] = {
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &out, "Write it here, not in .workbook/book", "DIR"},
        {"strict", 0, 0, G_OPTION_ARG_NONE, &strict, "Fail on any warning", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(GStrv) arguments = command_parse(&book_command, entries, argc, argv, 0, 0);
    if (!arguments)
        return EXIT_USAGE;

    g_autofree char *folder =
        out ? g_canonicalize_filename(out, NULL) : workspace_state_path(context->workspace, "book");
    g_autoptr(GString) chapters = g_string_new(NULL);
    for (guint i = 0; i < context->exercises->len; i++) {
        const Exercise *exercise = context->exercises->pdata[i];
        const Exercise *last = i > 0 ? context->exercises->pdata[i - 1] : NULL;
        if (last == NULL || !g_str_equal(last->chapter, exercise->chapter))
            g_string_append_printf(chapters, "%s ", exercise->chapter);
    }
    g_setenv("BOOK_CHAPTERS", chapters->str, TRUE);
    g_setenv("BOOK_HOME", context->workspace->home, TRUE);
    const char *const options[] = {folder, strict ? "--strict" : NULL, NULL};
    const int exit_code = script_run(context->workspace, "docs/book/build", options);
    if (exit_code != 0)
        return exit_code;

    g_autofree char *index = g_build_filename(folder, "index.html", NULL);
    g_autofree char *address = g_filename_to_uri(index, NULL, NULL);
    printf("The book is ready. Open it in a browser:\n%s\n", address);
    return 0;
}
