// What every subcommand of `workbook` has in common.
#include "cli/command.h"

#include "course/exercises.h"
#include "course/progress.h"

#include <stdio.h>

int command_fail(int exit_code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fprintf(stderr, "workbook: %s\n", message);
    return exit_code;
}

char **command_parse(const Command *command, const GOptionEntry *entries, int argc, char **argv,
                     unsigned least, unsigned most)
{
    g_autofree char *name = g_strconcat("workbook ", command->name, NULL);
    g_set_prgname(name);
    g_auto(GStrv) others = NULL;
    const GOptionEntry other_entries[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &others, NULL, NULL}, {0}};
    g_autoptr(GOptionContext) parser = g_option_context_new(command->arguments);
    g_option_context_set_summary(parser, command->summary);
    if (entries != NULL)
        g_option_context_add_main_entries(parser, entries, NULL);
    g_option_context_add_main_entries(parser, other_entries, NULL);

    g_auto(GStrv) words = g_new0(char *, (size_t)argc + 1);
    for (int i = 0; i < argc; i++)
        words[i] = g_strdup(argv[i]);
    g_autoptr(GError) error = NULL;
    if (g_option_context_parse_strv(parser, &words, &error)) {
        if (others == NULL)
            others = g_new0(char *, 1);
        const guint count = g_strv_length(others);
        if (count >= least && count <= most)
            return g_steal_pointer(&others);
        if (count < least)
            g_set_error(&error, WORKBOOK_ERROR, 0, "an argument is missing");
        else
            g_set_error(&error, WORKBOOK_ERROR, 0, "unexpected argument \"%s\"", others[most]);
    }
    command_fail(EXIT_USAGE, "%s\nUsage: %s %s\nSee `%s --help`.", error->message, name,
                 command->arguments != NULL ? command->arguments : "", name);
    return NULL;
}

const Exercise *command_exercise(const Context *context, const char *text)
{
    const GPtrArray *exercises = context->exercises;
    if (exercises->len == 0) {
        command_fail(EXIT_USAGE, "there are no chapters in %s", context->workspace->share);
        return NULL;
    }
    if (text == NULL) {
        const Exercise *unfinished = progress_first_unfinished(context->workspace, exercises);
        return unfinished != NULL ? unfinished : exercises->pdata[exercises->len - 1];
    }
    const Exercise *exercise = exercises_find(exercises, text);
    if (exercise == NULL) {
        command_fail(EXIT_USAGE, "there is no chapter \"%s\". The exercises are:", text);
        for (guint i = 0; i < exercises->len; i++)
            fprintf(stderr, "  %s\n", ((const Exercise *)exercises->pdata[i])->name);
    }
    return exercise;
}
