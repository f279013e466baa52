// Completes a new exercise's name, and sees that it is free.
#include "author/new_name.h"

#include <string.h>

// Well past the workbook's own chapters, present and planned.
enum { FIRST_FREE_NUMBER = 50 };

#define WORD "([a-z][a-z0-9_]{0,39})"

void new_name_clear(NewName *name)
{
    g_clear_pointer(&name->name, g_free);
    g_clear_pointer(&name->id, g_free);
    g_clear_pointer(&name->word, g_free);
    g_clear_pointer(&name->chapter, g_free);
}

static bool refuse(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
static bool refuse(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(WORKBOOK_ERROR, 0, format, arguments));
    va_end(arguments);
    return false;
}

// The first `count` groups of `pattern`, each empty if it took no part; NULL if there is no match.
static char **parts_of(const char *pattern, const char *text, int count)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, text, 0, &match))
        return NULL;
    char **parts = g_new0(char *, (size_t)count + 1);
    for (int i = 0; i < count; i++)
        parts[i] = i + 1 < g_match_info_get_match_count(match) ? g_match_info_fetch(match, i + 1)
                                                               : g_strdup("");
    return parts;
}

// A class tells a student's files apart by their names, so no two exercises may share one.
static bool complete(const GPtrArray *exercises, NewName *name, const char *word, GError **error)
{
    name->word = *word != '\0' ? g_strdup(word) : g_strconcat("exercise_", name->id, NULL);
    name->name = g_strconcat(name->id, "_", name->word, NULL);
    g_autofree char *file = g_strconcat(name->word, ".cu", NULL);
    for (guint i = 0; i < exercises->len; i++) {
        const Exercise *other = exercises->pdata[i];
        if (g_str_equal(other->id, name->id))
            return refuse(error, "%s is taken, by %s", name->id, other->name);
        if (g_strv_contains((const char *const *)other->files, file))
            return refuse(error, "%s has a %s already. Choose another name", other->name, file);
    }
    return true;
}

static bool parse_chapter(const GPtrArray *exercises, const char *text, NewName *chapter,
                          GError **error)
{
    g_auto(GStrv) parts = parts_of("\\A(?|([0-9]{1,4})(?:_" WORD ")?|()" WORD ")\\z", text, 2);
    if (parts == NULL)
        return refuse(error, "a chapter's name is like 30_scale, in small letters, digits and `_`");
    guint64 number = FIRST_FREE_NUMBER;
    for (guint i = 0; i < exercises->len; i++)
        if (((const Exercise *)exercises->pdata[i])->number == number)
            number++;
    chapter->id = g_strdup_printf("%02" G_GUINT64_FORMAT,
                                  *parts[0] ? g_ascii_strtoull(parts[0], NULL, 10) : number);
    const bool is_free = complete(exercises, chapter, parts[1], error);
    chapter->chapter = g_strdup(chapter->name);
    return is_free;
}

static bool parse_step(const GPtrArray *exercises, const char *text, const NewName *chapter,
                       NewName *step, GError **error)
{
    g_auto(GStrv) parts = parts_of("\\A(?|([0-9]*)([a-z])(?:_" WORD ")?|()()" WORD ")\\z", text, 3);
    if (parts == NULL || (*parts[0] && g_ascii_strtoull(parts[0], NULL, 10) !=
                                           g_ascii_strtoull(chapter->id, NULL, 10)))
        return refuse(error, "a step of %s is named like %sa_scale, or just scale",
                      chapter->chapter, chapter->id);
    step->chapter = g_strdup(chapter->chapter);
    step->id = g_strconcat(chapter->id, *parts[1] ? parts[1] : "a", NULL);
    char *letter = step->id + strlen(chapter->id);
    while (!*parts[1] && *letter < 'z' && exercises_find(exercises, step->id) != NULL)
        ++*letter;
    return complete(exercises, step, parts[2], error) &&
           (g_strcmp0(step->word, chapter->word) != 0 ||
            refuse(error, "a step cannot have its chapter's name"));
}

// By its id, its name, or its name without the number.
static const Exercise *find_chapter(const GPtrArray *exercises, const char *text)
{
    const Exercise *found = exercises_find(exercises, text);
    for (guint i = 0; found == NULL && i < exercises->len; i++) {
        const Exercise *exercise = exercises->pdata[i];
        if (g_str_equal(strchr(exercise->name, '_') + 1, text))
            found = exercise;
    }
    return found != NULL && !found->is_step ? found : NULL;
}

bool new_names_parse(const GPtrArray *exercises, const char *text, NewName *chapter, NewName *step,
                     GError **error)
{
    const char *const folder = "chapters/"; // as the shell completes it
    g_auto(GStrv) parts =
        g_strsplit(text + (g_str_has_prefix(text, folder) ? strlen(folder) : 0), "/", 2);
    const char *chapter_text = parts[0] != NULL ? parts[0] : "";
    const bool has_step = parts[0] != NULL && parts[1] != NULL && *parts[1] != '\0';
    const Exercise *existing = find_chapter(exercises, chapter_text);
    if (existing != NULL && !has_step)
        return refuse(error, "%s exists. To add a step to it, give %s/NAME", existing->name,
                      existing->id);
    if (existing != NULL)
        *chapter = (NewName){.id = g_strdup(existing->id), .chapter = g_strdup(existing->chapter)};
    else if (!parse_chapter(exercises, chapter_text, chapter, error))
        return false;
    return !has_step || parse_step(exercises, parts[1], chapter, step, error);
}
