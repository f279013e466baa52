// workbook list: each chapter's latest verdict, score and medal. It grades nothing.
#include "cli/standing.h"

#include "grade/progress.h"

extern const Command list_command;

static void write_strays(Writer *writer, const Workspace *workspace)
{
    enum { MOST_NAMED = 8 };
    g_autoptr(GPtrArray) strays = chapters_strays(workspace);
    if (strays->len == 0)
        return;
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < MIN(strays->len, MOST_NAMED); i++)
        g_string_append_printf(names, "%s`%s`", i > 0 ? ", " : "", (char *)strays->pdata[i]);
    if (strays->len > MOST_NAMED)
        g_string_append_printf(names, " and %u more", strays->len - MOST_NAMED);
    writer_wrap(writer, 0, INK_DIM, "Not graded, being a copy or no chapter: %s.", names->str);
}

static int run(const Context *context, int argc, char **argv)
{
    g_auto(GStrv) arguments = command_parse(&list_command, NULL, argc, argv, 0, 0);
    if (!arguments)
        return EXIT_USAGE;
    Writer writer = writer_start(text_style_for(stdout));
    write_standings(&writer, context,
                    progress_first_unfinished(context->workspace, context->chapters));
    write_strays(&writer, context->workspace);
    writer_print(&writer, stdout);
    return 0;
}

const Command list_command = {"list", "", "Show each chapter's verdict, score and medal", run};
