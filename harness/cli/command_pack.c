// `workbook pack`: writes the zip to hand in, and grades that zip as a class would.
#include "cli/command.h"
#include "cli/outputs.h"

#include "class/handout/packing.h"
#include "class/run/solo.h"
#include "report/text.h"

#include <stdio.h>

extern const Command pack_command;

// Returns the worst exit code.
static int print_outcomes(const GArray *outcomes)
{
    int exit_code = 0;
    for (guint i = 0; i < outcomes->len; i++) {
        const Outcome *outcome = &g_array_index(outcomes, Outcome, i);
        const Result *result = outcome->result;
        if (result != NULL) {
            g_autofree char *text = result_to_text(result, text_style_for(stdout));
            printf("%s\n", text);
        }
        for (guint j = 0; result == NULL && j < outcome->choice.notes->len; j++)
            printf("%s: %s\n", outcome->exercise->name, (char *)outcome->choice.notes->pdata[j]);
        const int code = verdict_exit_code(result != NULL ? result->verdict : VERDICT_ERROR);
        exit_code = MAX(exit_code, code);
    }
    return exit_code;
}

static bool is_started(const Exercise *exercise)
{
    return g_file_test(exercise->student_folder, G_FILE_TEST_IS_DIR) &&
           !exercise_is_absent_step(exercise) && !exercise_is_untouched(exercise);
}

static int run_pack(const Context *context, int argc, char **argv)
{
    g_autofree char *out = NULL;
    const GOptionEntry entries[] = {
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &out, "In place of submission.zip", "ZIP"}, {0}};
    g_auto(GStrv) arguments = command_parse(&pack_command, entries, argc, argv, 0, 1);
    const Exercise *named =
        arguments && arguments[0] ? command_exercise(context, arguments[0]) : NULL;
    if (arguments == NULL || (arguments[0] != NULL && named == NULL))
        return EXIT_USAGE;
    g_autoptr(GPtrArray) exercises = g_ptr_array_new();
    for (guint i = 0; i < context->exercises->len; i++) {
        Exercise *exercise = context->exercises->pdata[i];
        if (named != NULL ? exercise == named : is_started(exercise))
            g_ptr_array_add(exercises, exercise);
    }
    if (exercises->len == 0)
        return command_fail(EXIT_UNFINISHED, "there is nothing to pack: no exercise is started");
    g_autofree char *zip =
        out ? g_strdup(out) : g_build_filename(context->workspace->home, "submission.zip", NULL);
    if (!option_may_write("--out", zip, packed_zip_output(context->exercises)))
        return EXIT_USAGE;
    g_autofree char *list = exercises_join(exercises);
    const ClassOptions options = {context->workspace, context->course, context->exercises, zip,
                                  .exercise_list = list};
    g_autoptr(GError) error = NULL;
    g_auto(Solo) solo = {0};
    // The code is the student's own, so it can do without a sandbox.
    if (!pack_write(context->workspace, exercises, zip, &error) ||
        !solo_grade(&solo, options, ISOLATION_NONE, &error))
        return command_fail(EXIT_NO_VERDICT, "%s", error->message);
    const int exit_code = print_outcomes(solo.outcomes);
    printf("Hand in %s. It holds %s.\n", zip, list);
    return exit_code;
}

const Command pack_command = {"pack", "[EXERCISE]", "Write the zip to hand in, and grade it",
                              run_pack};
