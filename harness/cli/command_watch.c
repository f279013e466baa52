// workbook watch: grades on every save, and moves on when an exercise passes. Each run is a child,
// `workbook grade`, so that a newer save can cancel it.
#include "cli/choices.h"
#include "cli/saves.h"
#include "cli/standing.h"
#include "course/hints.h"
#include "course/progress.h"

#include <gio/gio.h>
#include <glib-unix.h>
#include <termios.h>

extern const Command watch_command;

typedef struct {
    const Context *context;
    const CardModel *card; // NULL for the course's
    const char *backend;   // NULL for the default
    const Exercise *exercise;
    Saves *saves;
    GSubprocess *grader; // NULL between runs
    bool is_stale;       // the run was cancelled, and another follows
    bool is_leaving;
    int exit_code;
    bool has_keys;
    struct termios usual_modes;
} Watch;

static void start_run(Watch *watch, bool on_fresh_screen);

static void say(Ink ink, const char *text)
{
    Writer writer = writer_start(text_style_for(stdout));
    writer_wrap(&writer, 0, ink, "%s", text);
    writer_print(&writer, stdout);
}

static void print_footer(const Watch *watch)
{
    Writer writer = writer_start(text_style_for(stdout));
    writer_end_line(&writer);
    write_progress_bar(&writer, watch->context);
    writer_wrap(&writer, 0, INK_DIM, "Watching %s. %s", watch->exercise->name,
                watch->has_keys ? "Keys: h hint, l list, g grade, q quit." : "Ctrl-C stops.");
    writer_print(&writer, stdout);
}

static void on_run_end(GObject *grader, GAsyncResult *outcome, void *data)
{
    Watch *watch = data;
    g_subprocess_wait_finish(G_SUBPROCESS(grader), outcome, NULL);
    const bool has_exited = g_subprocess_get_if_exited(watch->grader);
    // The file may have changed too late to cancel the run; the saved result tells.
    const bool has_passed = g_subprocess_get_successful(watch->grader) &&
                            progress_has_passed(watch->context->workspace, watch->exercise);
    g_clear_object(&watch->grader);
    if (watch->is_leaving)
        return;
    if (watch->is_stale) {
        say(INK_DIM, "Cancelled: there is a newer version.");
        start_run(watch, true);
        return;
    }

    const Exercise *next =
        has_passed ? standing_next_unfinished(watch->context, watch->exercise->name) : NULL;
    if (next) {
        watch->exercise = next;
        start_run(watch, false); // the pass stays in view
        return;
    }
    if (!has_exited)
        say(INK_YELLOW, "The grader was stopped before it reached a verdict.");
    if (has_passed) {
        putchar('\n');
        say(INK_GREEN, "Every exercise has passed.");
    }
    print_footer(watch);
}

static char **grade_arguments(const Watch *watch)
{
    const Context *context = watch->context;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, context->workspace->program, "grade", watch->exercise->name,
                            "--early", NULL);
    if (watch->backend)
        g_strv_builder_add_many(words, "--backend", watch->backend, NULL);
    if (watch->card)
        g_strv_builder_add_many(words, "--card", watch->card->name, NULL);
    if (context->course_path)
        g_strv_builder_add_many(words, "--course", context->course_path, NULL);
    return g_strv_builder_end(words);
}

static void start_run(Watch *watch, bool on_fresh_screen)
{
    const bool can_clear = isatty(STDOUT_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    fputs(on_fresh_screen && can_clear ? "\033[H\033[2J" : "\n", stdout);
    g_autofree char *heading = g_strdup_printf("%s %s: %s", on_fresh_screen ? "Grading" : "On to",
                                               watch->exercise->name, watch->exercise->title);
    say(INK_BOLD, heading);
    say(INK_PLAIN, "");

    g_autoptr(GError) error = NULL;
    watch->is_stale = false;
    g_auto(GStrv) argv = grade_arguments(watch);
    watch->grader = g_subprocess_newv((const char *const *)argv, G_SUBPROCESS_FLAGS_NONE, &error);
    if (watch->grader) {
        g_subprocess_wait_async(watch->grader, NULL, on_run_end, watch);
    } else {
        watch->exit_code = command_fail(EXIT_NO_VERDICT, "%s", error->message);
        watch->is_leaving = true;
    }
}

static void grade_afresh(Watch *watch, const Exercise *exercise)
{
    watch->exercise = exercise;
    watch->is_stale = true;
    if (watch->grader)
        g_subprocess_send_signal(watch->grader, SIGTERM);
    else
        start_run(watch, true);
}

static gboolean on_leave(void *data)
{
    Watch *watch = data;
    watch->is_leaving = true;
    if (watch->grader)
        g_subprocess_send_signal(watch->grader, SIGTERM);
    return G_SOURCE_CONTINUE;
}

static void obey_key(Watch *watch, char key)
{
    if (key == 'q' || key == (char)watch->usual_modes.c_cc[VEOF])
        on_leave(watch);
    else if (key == 'g')
        grade_afresh(watch, watch->exercise);
    if (watch->grader || (key != 'h' && key != 'l'))
        return;

    g_autoptr(GError) error = NULL;
    Writer writer = writer_start(text_style_for(stdout));
    writer_end_line(&writer);
    if (key == 'l')
        write_standings(&writer, watch->context, watch->exercise, false);
    else if (!hints_write(&writer, watch->context->workspace, watch->exercise, false, &error))
        writer_wrap(&writer, 0, INK_RED, "%s", error->message);
    writer_print(&writer, stdout);
}

// A job in the background must leave the terminal alone, or it is stopped.
static bool owns_terminal(void)
{
    return tcgetpgrp(STDIN_FILENO) == getpgrp();
}

// Sets the modes each time, since the shell puts its own back after Ctrl-Z.
static void read_key(Watch *watch)
{
    struct termios modes = watch->usual_modes;
    modes.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    modes.c_cc[VMIN] = 0;
    modes.c_cc[VTIME] = 0;
    char key = 0;
    if (tcsetattr(STDIN_FILENO, TCSANOW, &modes) == 0 && read(STDIN_FILENO, &key, 1) == 1)
        obey_key(watch, key);
}

static gboolean on_tick(void *data)
{
    Watch *watch = data;
    const Exercise *saved = saves_poll(watch->saves, watch->exercise);
    if (saved && !watch->is_leaving)
        grade_afresh(watch, saved);
    if (watch->has_keys && owns_terminal() && !watch->is_leaving)
        read_key(watch);
    return G_SOURCE_CONTINUE;
}

static int watch_until_stopped(Watch *watch)
{
    watch->saves = saves_create(watch->context->workspace, watch->context->exercises);
    watch->has_keys = owns_terminal() && tcgetattr(STDIN_FILENO, &watch->usual_modes) == 0;
    const guint sources[] = {
        g_unix_signal_add(SIGINT, on_leave, watch),
        g_unix_signal_add(SIGTERM, on_leave, watch),
        g_unix_signal_add(SIGHUP, on_leave, watch),
        g_timeout_add(SAVES_PERIOD_MS, on_tick, watch),
    };
    start_run(watch, true);
    while (!watch->is_leaving || watch->grader)
        g_main_context_iteration(NULL, TRUE);

    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        g_source_remove(sources[i]);
    if (watch->has_keys && owns_terminal())
        tcsetattr(STDIN_FILENO, TCSANOW, &watch->usual_modes);
    saves_destroy(watch->saves);
    return watch->exit_code;
}

static int run(const Context *context, int argc, char **argv)
{
    g_autofree char *backend = NULL;
    g_autofree char *card = NULL;
    const GOptionEntry options[] = {
        {"backend", 0, 0, G_OPTION_ARG_STRING, &backend,
         "Grade on the simulator alone, or on a GPU", "sim|gpu"},
        card_option(&card),
        G_OPTION_ENTRY_NULL,
    };
    g_auto(GStrv) arguments = command_parse(&watch_command, options, argc, argv, 0, 1);
    const Exercise *exercise = arguments ? command_exercise(context, arguments[0]) : NULL;
    Backend known = BACKEND_AUTO;
    if (!exercise || !choose_backend(backend, &known))
        return EXIT_USAGE;
    Watch watch = {.context = context, .backend = backend, .exercise = exercise};
    return choose_card(card, &watch.card) ? watch_until_stopped(&watch) : EXIT_USAGE;
}

const Command watch_command = {"watch", "[EXERCISE]",
                               "Grade on every save, and move on when an exercise passes", run};
