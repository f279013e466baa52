// workbook list: each chapter's latest verdict, score and medal. It grades nothing.
#include "cli/standing.h"

#include "grade/progress.h"

extern const Command list_command;

static int run(const Context *context, int argc, char **argv)
{
    g_auto(GStrv) arguments = command_parse(&list_command, NULL, argc, argv, 0, 0);
    if (!arguments)
        return EXIT_USAGE;
    Writer writer = writer_start(text_style_for(stdout));
    write_standings(&writer, context,
                    progress_first_unfinished(context->workspace, context->chapters));
    writer_print(&writer, stdout);
    return 0;
}

const Command list_command = {"list", "", "Show each chapter's verdict, score and medal", run};
