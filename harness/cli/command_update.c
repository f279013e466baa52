// `workbook update`: brings in a newer course, and keeps every file of the student's.
#include "cli/command.h"

#include "update/update.h"

extern const Command update_command;

static int run(const Context *context, int argc, char **argv)
{
    g_auto(GStrv) arguments = command_parse(&update_command, NULL, argc, argv, 0, 1);
    if (arguments == NULL)
        return EXIT_USAGE;
    if (arguments[0] != NULL && arguments[0][0] == '\0')
        return command_fail(EXIT_USAGE, "the address is empty");
    g_autoptr(GError) error = NULL;
    if (!update_run(context->workspace, context->exercises, arguments[0], stdout, &error))
        return command_fail(EXIT_NO_VERDICT, "%s", error->message);
    return 0;
}

const Command update_command = {"update", "[ADDRESS]",
                                "Bring in a newer course, and keep all of your work", run};
