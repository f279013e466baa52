// workbook solution: an exercise's textbook and tuned code, and their counts beside the student's.
#include "cli/standing.h"

#include "base/source.h"
#include "course/progress.h"
#include "grade/grade.h"
#include "report/text_picture.h"
#include "report/wording.h"

#include <string.h>

enum { LONGEST_ANSWER = 64 };

extern const Command solution_command;

static Result *grade_version(const Context *context, const Exercise *exercise,
                             SolutionKind solution)
{
    GradeRequest request = {.workspace = context->workspace,
                            .exercise = exercise,
                            .solution = solution,
                            .policy = context->policy};
    // Only a solution's counts are wanted, and a GPU adds nothing to those.
    if (solution != SOLUTION_NONE)
        request.policy.backend = BACKEND_SIM;
    return grade(&request);
}

// NULL for an exercise that is not started.
static Result *own_result(const Context *context, const Exercise *exercise)
{
    if (exercise_is_untouched(exercise))
        return NULL;
    Result *result = standing_current_result(context, exercise);
    if (result)
        return result;
    fprintf(stderr, "Grading your %s first...\n", exercise->name);
    result = grade_version(context, exercise, SOLUTION_NONE);
    progress_save(context->workspace, result, NULL); // if this fails, it is only graded again
    return result;
}

static bool student_agrees(const Exercise *exercise)
{
    g_autofree char *number = exercise_short_name(exercise->name);
    Writer writer = writer_start(text_style_for(stderr));
    writer_wrap(&writer, 0, INK_PLAIN,
                "You have not passed %s yet. `%s hint %s` helps without giving the answer away.",
                exercise->name, workbook_command(), number);
    writer_put(&writer, INK_BOLD, "Show the solution anyway? [y/N] ");
    writer_print(&writer, stderr);

    char answer[LONGEST_ANSWER];
    if (!fgets(answer, sizeof answer, stdin)) {
        fputs("\nThere was no answer. With --yes there is no question.\n", stderr);
        return false;
    }
    g_strstrip(answer);
    return g_ascii_strcasecmp(answer, "y") == 0 || g_ascii_strcasecmp(answer, "yes") == 0;
}

// Lines are left whole, so that what is copied from the terminal still compiles.
static bool write_file(Writer *writer, const char *path, GError **error)
{
    g_autofree char *text = source_read(path, error);
    if (!text)
        return false;
    g_autofree char *shown = path_for_display(path);
    writer_put(writer, INK_BLUE, "==== %s ====", shown);
    writer_gap(writer);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    for (size_t i = 0; lines[i]; i++) {
        const bool is_comment = g_str_has_prefix(lines[i] + strspn(lines[i], " "), "//");
        writer_put(writer, is_comment ? INK_DIM : INK_PLAIN, "%s", lines[i]);
        writer_end_line(writer);
    }
    writer_gap(writer);
    return true;
}

// True if the tuned solution has a file of its own in that place.
static bool is_tuned_apart(const Exercise *exercise, size_t index)
{
    g_autofree char *textbook = exercise_solution_path(exercise, SOLUTION_TEXTBOOK, index);
    g_autofree char *tuned = exercise_solution_path(exercise, SOLUTION_TUNED, index);
    return tuned && g_strcmp0(tuned, textbook) != 0;
}

static bool write_solution(Writer *writer, const Exercise *exercise, SolutionKind kind,
                           GError **error)
{
    for (size_t i = 0; exercise->files[i]; i++) {
        g_autofree char *path = exercise_solution_path(exercise, kind, i);
        if (path && (kind == SOLUTION_TEXTBOOK || is_tuned_apart(exercise, i)) &&
            !write_file(writer, path, error))
            return false;
    }
    return true;
}

static void mention_rungs(Writer *writer, const Exercise *exercise)
{
    g_autoptr(GPtrArray) rungs = exercise_rung_paths(exercise);
    if (rungs->len == 0)
        return;
    g_autofree char *folder = path_for_display(exercise->solutions_folder);
    writer_wrap(writer, 0, INK_PLAIN,
                "The files rung_*.cu in %s lead from the first to the second, an idea at a time.",
                folder);
    writer_gap(writer);
}

static GArray *counts_of(const Result *result)
{
    return result && result->counted_example && result->kernels->len > 0 ? result_totals(result)
                                                                         : NULL;
}

static void write_counts(Writer *writer, const Context *context, const Exercise *exercise,
                         const Result *own)
{
    g_autoptr(Result) textbook = grade_version(context, exercise, SOLUTION_TEXTBOOK);
    g_autoptr(Result) tuned =
        is_tuned_apart(exercise, 0) ? grade_version(context, exercise, SOLUTION_TUNED) : NULL;
    g_autoptr(GArray) own_counts = counts_of(own);
    g_autoptr(GArray) textbook_counts = counts_of(textbook);
    g_autoptr(GArray) tuned_counts = counts_of(tuned);
    if (!textbook_counts) {
        writer_wrap(writer, 0, INK_PLAIN, "There are no counts to compare. %s",
                    textbook->reason ? textbook->reason : "");
        return;
    }

    const CountColumn columns[] = {
        {"yours", own_counts}, {"textbook", textbook_counts}, {"tuned", tuned_counts}};
    writer_wrap(writer, 0, INK_BOLD, "What the simulator counts (%s):", textbook->counted_example);
    write_count_table(writer, columns, G_N_ELEMENTS(columns) - (tuned ? 0 : 1));
    writer_gap(writer);
    if (!own_counts)
        writer_wrap(writer, 0, INK_PLAIN,
                    "Your code has counts once its output is right and safe.");
    writer_wrap(writer, 0, INK_DIM,
                "Loads and stores are requests by a whole warp. Counts are not times: only a real "
                "GPU gives those.");
}

static int run(const Context *context, int argc, char **argv)
{
    gboolean is_sure = FALSE;
    const GOptionEntry options[] = {
        {"yes", 'y', 0, G_OPTION_ARG_NONE, &is_sure, "Do not ask, even if it is unfinished", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(GStrv) arguments = command_parse(&solution_command, options, argc, argv, 0, 1);
    const Exercise *exercise = arguments ? command_exercise(context, arguments[0]) : NULL;
    if (!exercise)
        return EXIT_USAGE;
    g_autofree char *textbook = exercise_solution_path(exercise, SOLUTION_TEXTBOOK, 0);
    if (!textbook)
        return command_fail(EXIT_UNFINISHED,
                            "this workbook has no solution for %s: a course's handout leaves them "
                            "out. `%s hint` still works.",
                            exercise->name, workbook_command());

    g_autoptr(Result) own = own_result(context, exercise);
    if (!is_sure && !(own && own->verdict == VERDICT_PASS) && !student_agrees(exercise))
        return EXIT_UNFINISHED;

    g_autoptr(GError) error = NULL;
    Writer writer = writer_start(text_style_for(stdout));
    const bool is_read = write_solution(&writer, exercise, SOLUTION_TEXTBOOK, &error) &&
                         write_solution(&writer, exercise, SOLUTION_TUNED, &error);
    writer_print(&writer, stdout); // there is something to read while the counts are worked out
    if (!is_read)
        return command_fail(EXIT_NO_VERDICT, "%s", error->message);

    writer = writer_start(writer.style);
    mention_rungs(&writer, exercise);
    write_counts(&writer, context, exercise, own);
    writer_print(&writer, stdout);
    return 0;
}

const Command solution_command = {"solution", "[EXERCISE]",
                                  "Show the solutions, and their counts beside yours", run};
