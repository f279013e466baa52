// `workbook selftest` in the list of commands. The launcher runs the tests, because they need a
// build of their own, so this is reached only without it.
#include "cli/command.h"

static int run(const Context *context, int argc, char **argv);

const Command selftest_command = {
    .name = "selftest",
    .arguments = "",
    .summary = "Run the project's own tests",
    .run = run,
};

static int run(const Context *context, int argc, char **argv)
{
    (void)context;
    g_auto(GStrv) arguments = command_parse(&selftest_command, NULL, argc, argv, 0, 0);
    if (!arguments)
        return EXIT_USAGE;
    return command_fail(EXIT_USAGE, "the tests are in the project's repository: in a clone of it, "
                                    "run `./workbook selftest`");
}
