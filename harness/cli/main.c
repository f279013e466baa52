// The `workbook` program: finds the subcommand and runs it.
#include "cli/command.h"
#include "course/exercises.h"
#include "update/paths.h"

#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const Command *find_command(const char *name)
{
    for (const Command *const *command = commands; *command != NULL; command++)
        if (strcmp((*command)->name, name) == 0)
            return *command;
    return NULL;
}

static void print_help(void)
{
    puts("Usage: workbook [COMMAND]\n\n"
         "With no command, shows your progress and grades the first unfinished exercise.\n"
         "EXERCISE is 4, 04 or 04_transpose_coalesced; a step adds a letter: 4a.\n\nCommands:");
    for (const Command *const *command = commands; *command != NULL; command++)
        if ((*command)->summary != NULL)
            printf("  %-11s%s\n", (*command)->name, (*command)->summary);
    puts("\n`workbook COMMAND --help` lists a command's options, and `workbook --version`\n"
         "names the version and the toolchain. Any command takes `--course FILE`, in place of\n"
         "the workbook's own course.ini.");
}

static int run_named(const Context *context, char *name)
{
    char *argv[] = {name, NULL};
    const Command *command = find_command(name);
    return command != NULL ? command->run(context, 1, argv) : EXIT_USAGE;
}

static int dispatch(const Context *context, int argc, char **argv)
{
    if (argc == 0) {
        run_named(context, "list");
        putchar('\n');
        return run_named(context, "grade");
    }
    if (strcmp(argv[0], "--version") == 0) {
        const Workspace *workspace = context->workspace;
        printf("workbook %s\nCUDA %s (%s), GPU architecture %s\n", workspace->version,
               workspace->toolchain.cuda_version, workspace->toolchain.nvcc,
               workspace->toolchain.architecture);
        return 0;
    }
    const Command *command = find_command(argv[0]);
    if (command == NULL)
        return command_fail(EXIT_USAGE, "there is no command \"%s\". See `workbook --help`.",
                            argv[0]);
    return command->run(context, argc, argv);
}

// Removes `--course FILE`, which every command takes, from the arguments, and returns FILE.
static const char *take_course_option(int *argc, char **argv)
{
    for (int i = 1; i < *argc && strcmp(argv[i], "--") != 0; i++) {
        const bool is_joined = g_str_has_prefix(argv[i], "--course=");
        if (!is_joined && (strcmp(argv[i], "--course") != 0 || i + 1 == *argc))
            continue;
        const char *path = is_joined ? strchr(argv[i], '=') + 1 : argv[i + 1];
        const int words = is_joined ? 1 : 2;
        *argc -= words;
        memmove(&argv[i], &argv[i + words], (size_t)(*argc - i + 1) * sizeof *argv);
        return path;
    }
    return NULL;
}

// GLib ends the program when it gets no memory or no descriptor. That is a lack of a verdict.
static void give_up(G_GNUC_UNUSED const char *domain, G_GNUC_UNUSED GLogLevelFlags level,
                    const char *message, G_GNUC_UNUSED void *context)
{
    // stderr has no buffer, so this needs no memory.
    fprintf(stderr, "workbook: this machine is short of memory or another resource (%s)\n",
            message);
    _exit(EXIT_NO_VERDICT);
}

// A script must not trust an exit code whose report was lost. A reader that has seen enough, such
// as `head`, has lost nothing.
static int confirm_output(int exit_code)
{
    struct pollfd output = {.fd = STDOUT_FILENO};
    if ((fflush(stdout) == 0 && !ferror(stdout)) ||
        (poll(&output, 1, 0) > 0 && (output.revents & (POLLERR | POLLHUP)) != 0))
        return exit_code;
    return command_fail(EXIT_NO_VERDICT, "the output could not be written. Is the disk full?");
}

int main(int argc, char **argv)
{
    // Only the character set follows the user's locale: numbers in files must read back anywhere.
    // Arguments are UTF-8 even where no locale is set, as in most containers.
    setlocale(LC_CTYPE, "");
    if (!g_get_charset(NULL))
        setlocale(LC_CTYPE, "C.UTF-8");
    signal(SIGPIPE, SIG_IGN); // a child that dies mid-message must not take the grader with it
    signal(SIGXFSZ, SIG_IGN); // nor a limit on files: the write fails, and that is reported
    signal(SIGCHLD, SIG_DFL); // if the caller ignores it, no child's exit code can be read
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, give_up, NULL);

    const char *course_path = take_course_option(&argc, argv);
    if (argc > 1 && g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, argv[1])) {
        print_help();
        return confirm_output(0);
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(Workspace) workspace = workspace_open(NULL, &error);
    g_autoptr(GPtrArray) exercises = workspace != NULL ? exercises_load(workspace) : NULL;
    // For ctest and for installing, which want every exercise whatever the course file says.
    if (exercises != NULL && g_strcmp0(argv[1], "exercise-names") == 0) {
        for (guint i = 0; i < exercises->len; i++)
            puts(((const Exercise *)exercises->pdata[i])->name);
        return confirm_output(0);
    }
    g_autoptr(Course) course =
        exercises != NULL ? course_load(workspace, course_path, exercises, &error) : NULL;
    // A checkout's update may be what mends its course file.
    if (course == NULL && workspace != NULL && g_strcmp0(argv[1], "update") == 0 &&
        folder_is_checkout(workspace->home))
        course = course_from_text("[course]\nformat = 1\n", exercises, NULL);
    if (course == NULL)
        return command_fail(EXIT_NO_VERDICT, "%s", error->message);
    Context context = {workspace, exercises, course->policy, course, course_path};
    return confirm_output(dispatch(&context, argc - 1, argv + 1));
}
