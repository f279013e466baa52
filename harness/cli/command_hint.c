// workbook hint: the exercise's next hint.
#include "cli/command.h"
#include "course/hints.h"
#include "report/writer.h"

extern const Command hint_command;

static int run(const Context *context, int argc, char **argv)
{
    gboolean review = FALSE;
    const GOptionEntry options[] = {
        {"review", 0, 0, G_OPTION_ARG_NONE, &review, "Show the hints so far, and no new one", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(GStrv) arguments = command_parse(&hint_command, options, argc, argv, 0, 1);
    const Exercise *exercise = arguments ? command_exercise(context, arguments[0]) : NULL;
    if (!exercise)
        return EXIT_USAGE;

    g_autoptr(GError) error = NULL;
    Writer writer = writer_start(text_style_for(stdout));
    const bool is_done = hints_write(&writer, context->workspace, exercise, review, &error);
    writer_print(&writer, stdout);
    return is_done ? 0 : command_fail(EXIT_NO_VERDICT, "%s", error->message);
}

const Command hint_command = {"hint", "[EXERCISE]",
                              "Give the next hint, chosen by your last finding", run};
