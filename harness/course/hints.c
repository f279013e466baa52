// Chooses hints from an exercise's settings, and keeps count in .workbook/hints/NAME.ini.
#include "course/hints.h"

#include "course/progress.h"
#include "report/wording.h"

#include <glib/gstdio.h>

enum { STATE_FORMAT = 1, FOLDER_MODE = 0777, INDENT = 2 };

static const char state_group[] = "hints";

typedef struct {
    GKeyFile *hints;        // a group for each
    GPtrArray *seen;        // the names of those given, in order
    const Finding *finding; // the latest result's leading one; may be NULL
} HintBook;

static char *state_path(const Workspace *workspace, const Exercise *exercise)
{
    g_autofree char *name = g_strdup_printf("hints/%s.ini", exercise->name);
    return workspace_state_path(workspace, name);
}

// A record that is missing, damaged or of another format only makes the hints start again.
static void load_seen(HintBook *book, const char *path)
{
    g_autoptr(GKeyFile) state = g_key_file_new();
    if (!g_key_file_load_from_file(state, path, G_KEY_FILE_NONE, NULL) ||
        g_key_file_get_integer(state, state_group, "format", NULL) != STATE_FORMAT)
        return;
    g_auto(GStrv) names = g_key_file_get_string_list(state, state_group, "seen", NULL, NULL);
    for (size_t i = 0; names && names[i]; i++)
        if (g_key_file_has_group(book->hints, names[i]))
            g_ptr_array_add(book->seen, g_strdup(names[i]));
}

static bool save_seen(const HintBook *book, const char *path, GError **error)
{
    g_autoptr(GKeyFile) state = g_key_file_new();
    g_key_file_set_integer(state, state_group, "format", STATE_FORMAT);
    g_key_file_set_string_list(state, state_group, "seen", (const char *const *)book->seen->pdata,
                               book->seen->len);
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, FOLDER_MODE); // if this fails, saving says so
    return g_key_file_save_to_file(state, path, error);
}

// With a NULL `topic`, true for the hints of the general sequence.
static bool hint_answers(const HintBook *book, const char *hint, const char *topic)
{
    g_auto(GStrv) topics = g_key_file_get_string_list(book->hints, hint, "for", NULL, NULL);
    if (!topic)
        return !topics || !topics[0];
    for (size_t i = 0; topics && topics[i]; i++)
        if (g_str_equal(g_strstrip(topics[i]), topic))
            return true;
    return false;
}

static char *first_unseen(const HintBook *book, const char *topic)
{
    g_auto(GStrv) hints = g_key_file_get_groups(book->hints, NULL);
    for (size_t i = 0; hints[i]; i++)
        if (hint_answers(book, hints[i], topic) &&
            !g_ptr_array_find_with_equal_func(book->seen, hints[i], g_str_equal, NULL))
            return g_strdup(hints[i]);
    return NULL;
}

// The closest fit comes first: the finding's pattern, its rule, its kind, then the general ones.
static char *next_hint(const HintBook *book)
{
    char *hint = NULL;
    if (book->finding && book->finding->pattern)
        hint = first_unseen(book, book->finding->pattern);
    if (book->finding && book->finding->rule && !hint)
        hint = first_unseen(book, book->finding->rule);
    if (book->finding && !hint)
        hint = first_unseen(book, finding_kind_name(book->finding->kind));
    return hint ? hint : first_unseen(book, NULL);
}

static bool write_hint(Writer *writer, const HintBook *book, guint index, GError **error)
{
    g_autofree char *text =
        g_key_file_get_string(book->hints, book->seen->pdata[index], "text", error);
    if (!text)
        return false;
    g_auto(GStrv) paragraphs = g_strsplit(text, "\n", -1);
    writer_gap(writer);
    writer_put(writer, INK_BOLD, "Hint %u:", index + 1);
    writer_end_line(writer);
    for (size_t i = 0; paragraphs[i]; i++)
        writer_wrap(writer, INDENT, INK_PLAIN, "%s", paragraphs[i]);
    writer_gap(writer);
    return true;
}

static void write_what_is_left(Writer *writer, const HintBook *book, const Exercise *exercise)
{
    g_autofree char *following = next_hint(book);
    if (following)
        writer_wrap(writer, 0, INK_DIM, "For another, run `%s hint %s`.", workbook_command(),
                    exercise->id);
    else
        writer_wrap(writer, 0, INK_DIM,
                    "There are no more hints for now; a new finding may bring one. The lesson is "
                    "chapters/%s/README.md.",
                    exercise->chapter);
}

bool hints_write(Writer *writer, const Workspace *workspace, const Exercise *exercise, bool review,
                 GError **error)
{
    const Settings *settings = exercise->settings;
    GKeyFile *hints = settings->hints;
    if (settings->hints_fault != NULL) {
        g_set_error_literal(error, WORKBOOK_ERROR, 0, settings->hints_fault);
        return false;
    }
    g_autoptr(Result) result =
        exercise_is_untouched(exercise) ? NULL : progress_load(workspace, exercise);
    g_autoptr(GPtrArray) seen = g_ptr_array_new_with_free_func(g_free);
    HintBook book = {hints, seen,
                     result && result->findings->len ? *result->findings->pdata : NULL};
    g_autofree char *path = state_path(workspace, exercise);
    load_seen(&book, path);

    writer_wrap(writer, 0, INK_BOLD, "%s: %s", exercise->name, exercise->title);
    char *hint = review ? NULL : next_hint(&book);
    if (hint) {
        g_ptr_array_add(seen, hint);
        if (book.finding && !hint_answers(&book, hint, NULL))
            writer_wrap(writer, 0, INK_PLAIN, "About your last finding: %s.",
                        book.finding->message);
    }
    for (guint i = hint ? seen->len - 1 : 0; i < seen->len; i++)
        if (!write_hint(writer, &book, i, error))
            return false;
    if (seen->len == 0)
        writer_wrap(writer, 0, INK_PLAIN, "You have had no hints yet.");
    write_what_is_left(writer, &book, exercise);
    return !hint || save_seen(&book, path, error);
}

void hints_forget(const Workspace *workspace, const Exercise *exercise)
{
    g_autofree char *path = state_path(workspace, exercise);
    g_unlink(path);
}
