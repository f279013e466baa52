// What ctest prints after its tests, whose own output it hides: the standings, and what to do next.
#include "cli/standing.h"

#include "course/progress.h"
#include "report/text.h"
#include "report/wording.h"

#include <glib/gstdio.h>

extern const Command ctest_summary_command;

// A student who skipped ahead wants to hear about the exercise that they are working on.
static Result *first_unfinished_attempt(const Context *context)
{
    for (guint i = 0; i < context->exercises->len; i++) {
        const Exercise *exercise = context->exercises->pdata[i];
        g_autoptr(Result) result = standing_current_result(context, exercise);
        if (result && result->verdict != VERDICT_PASS && !exercise_is_untouched(exercise))
            return g_steal_pointer(&result);
    }
    return NULL;
}

static void write_attempt(Writer *writer, const Result *result)
{
    g_autofree char *number = exercise_short_name(result->exercise);
    g_autofree char *text = NULL;
    if (result->findings->len > 0) {
        writer_wrap(writer, 0, INK_BOLD, "%s: %s (`%s grade %s` gives the whole report)",
                    result->exercise, verdict_name(result->verdict), workbook_command(), number);
        writer_gap(writer);
        text = finding_to_text(result, result->findings->pdata[0], writer->style);
    } else {
        text = result_to_text(result, writer->style);
    }
    g_string_append(writer->text, text);
}

static void write_next_exercise(Writer *writer, const Exercise *exercise)
{
    g_autofree char *file = exercise_student_path(exercise, 0);
    g_autofree char *shown = path_for_display(file);
    writer_wrap(writer, 0, INK_PLAIN, "Next is %s. Read chapters/%s/README.md, then edit %s.",
                exercise->name, exercise->chapter, shown);
}

static int run(const Context *context, int argc, char **argv)
{
    g_auto(GStrv) arguments = command_parse(&ctest_summary_command, NULL, argc, argv, 0, 0);
    if (!arguments)
        return EXIT_USAGE;
    // ctest has moved to the build folder, but paths should make sense where the student typed.
    const char *typed_in = g_getenv("PWD");
    if (typed_in)
        g_chdir(typed_in);
    const Exercise *next = progress_first_unfinished(context->workspace, context->exercises);
    g_autoptr(Result) attempt = first_unfinished_attempt(context);

    Writer writer = writer_start(text_style_for(stdout));
    writer_end_line(&writer);
    write_standings(&writer, context, next, false);
    writer_gap(&writer);
    if (next && (!attempt || g_strcmp0(attempt->exercise, next->name) != 0))
        write_next_exercise(&writer, next);
    writer_gap(&writer);
    if (attempt)
        write_attempt(&writer, attempt);
    writer_print(&writer, stdout);
    return 0; // the tests have already decided ctest's own exit code
}

const Command ctest_summary_command = {"ctest-summary", "", NULL, run};
