// `workbook new`: writes an exercise that already works.
#include "author/new.h"
#include "cli/command.h"
#include "report/writer.h"

#include <stdio.h>

extern const Command new_command;

static int run(const Context *context, int argc, char **argv)
{
    g_auto(GStrv) arguments = command_parse(&new_command, NULL, argc, argv, 1, 1);
    if (!arguments)
        return EXIT_USAGE;
    const Workspace *workspace = context->workspace;
    if (workspace_is_homeless(workspace))
        return command_fail(EXIT_USAGE,
                            "your exercises need a folder of your own. Run `workbook init DIR`, "
                            "and then this from inside DIR");
    // Those that a course file leaves out have taken their names too.
    g_autoptr(GPtrArray) exercises = exercises_load(workspace);
    g_auto(NewName) chapter = {0};
    g_auto(NewName) step = {0};
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    if (!new_names_parse(exercises, arguments[0], &chapter, &step, &error) ||
        !new_write(workspace, &chapter, &step, paths, &error))
        return command_fail(error->domain == WORKBOOK_ERROR ? EXIT_USAGE : EXIT_NO_VERDICT, "%s",
                            error->message);

    const NewName *made = step.name != NULL ? &step : &chapter;
    printf("%s is ready to edit:\n", made->name);
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *shown = path_for_display(paths->pdata[i]);
        printf("  %s\n", shown);
    }
    printf("After each change, run `%s check %s`.\n", workbook_command(), made->id);
    if (context->course->lists_exercises)
        printf("To set it, add %s to `chapters` in the course file.\n", made->id);
    return 0;
}

const Command new_command = {"new", "CHAPTER[/STEP]",
                             "Write a working exercise to edit: 30_scale, or 8/argmax for a step",
                             run};
