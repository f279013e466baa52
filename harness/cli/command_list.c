// workbook list: each exercise's latest verdict, score and medal. It grades nothing.
#include "cli/standing.h"

#include "course/exercises.h"
#include "course/progress.h"

#include <jansson.h>

enum { LIST_FORMAT = 1 };

extern const Command list_command;

static void write_strays(Writer *writer, const Workspace *workspace)
{
    enum { MOST_NAMED = 8 };
    g_autoptr(GPtrArray) strays = exercises_strays(workspace);
    if (strays->len == 0)
        return;
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < MIN(strays->len, MOST_NAMED); i++)
        g_string_append_printf(names, "%s`%s`", i > 0 ? ", " : "", (char *)strays->pdata[i]);
    if (strays->len > MOST_NAMED)
        g_string_append_printf(names, " and %u more", strays->len - MOST_NAMED);
    writer_wrap(writer, 0, INK_DIM, "Not graded, being a copy or no chapter: %s.", names->str);
}

static json_t *exercise_to_json(const Context *context, const Exercise *exercise)
{
    json_t *files = json_array();
    for (char **file = exercise->files; *file != NULL; file++)
        json_array_append_new(files, json_sprintf("chapters/%s/%s", exercise->chapter, *file));
    g_autoptr(Result) result = standing_current_result(context, exercise);
    return json_pack("{ss ss ss ss so ss?}", "id", exercise->id, "name", exercise->name, "chapter",
                     exercise->chapter, "title", exercise->title, "files", files, "verdict",
                     result != NULL ? verdict_name(result->verdict) : NULL);
}

static void print_json(const Context *context)
{
    json_t *exercises = json_array();
    for (guint i = 0; i < context->exercises->len; i++)
        json_array_append_new(exercises, exercise_to_json(context, context->exercises->pdata[i]));
    json_auto_t *json = json_pack("{si so}", "format", LIST_FORMAT, "exercises", exercises);
    json_dumpf(json, stdout, JSON_INDENT(1));
    putchar('\n');
}

static int run(const Context *context, int argc, char **argv)
{
    gboolean shows_all = FALSE;
    gboolean as_json = FALSE;
    const GOptionEntry entries[] = {
        {"all", 0, 0, G_OPTION_ARG_NONE, &shows_all, "Give every step a line of its own", NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print every exercise as JSON", NULL},
        {0},
    };
    g_auto(GStrv) arguments = command_parse(&list_command, entries, argc, argv, 0, 0);
    if (!arguments)
        return EXIT_USAGE;
    if (as_json) {
        print_json(context);
        return 0;
    }
    Writer writer = writer_start(text_style_for(stdout));
    write_standings(&writer, context,
                    progress_first_unfinished(context->workspace, context->exercises), shows_all);
    write_strays(&writer, context->workspace);
    writer_print(&writer, stdout);
    return 0;
}

const Command list_command = {"list", "", "Show each exercise's verdict, score and medal", run};
