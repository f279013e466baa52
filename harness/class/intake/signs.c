// Looks in a text for the names in the exercises' contracts.
#include "class/intake/signs.h"

#include "base/source.h"

#include <string.h>

// Precedes the name of a function that a stub declares for itself.
#define EXPORTED "extern\\s*\"C\"[\\w\\s*]*?\\b"

static bool exports_as_stub_does(const char *text, const Exercise *exercise)
{
    g_autofree char *path = exercise_stub_path(exercise, 0);
    g_autofree char *stub = source_read(path, NULL);
    g_autoptr(GRegex) exported = g_regex_new(EXPORTED "(\\w+)\\s*\\(", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(exported, stub != NULL ? stub : "", 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *function = g_match_info_fetch(match, 1);
        g_autofree char *pattern = g_strconcat(EXPORTED, function, "\\s*\\(", NULL);
        if (strstr(text, function) != NULL && g_regex_match_simple(pattern, text, 0, 0))
            return true;
    }
    return false;
}

bool text_answers_step(const char *text, const Exercise *step)
{
    g_autoptr(GPtrArray) headers = exercise_released_headers(step);
    for (guint i = 0; i < headers->len; i++)
        if (strstr(text, strrchr(headers->pdata[i], '/') + 1) != NULL)
            return true;
    return exports_as_stub_does(text, step);
}

// A main exercise's header, if it has one, and its function are named after its chapter.
static bool names_chapter(const char *text, const Exercise *exercise, const char *ending)
{
    g_autofree char *sign = g_strconcat(strchr(exercise->chapter, '_') + 1, ending, NULL);
    return strstr(text, sign) != NULL;
}

GPtrArray *exercises_in_text(const GPtrArray *exercises, const char *text)
{
    GPtrArray *found = g_ptr_array_new();
    for (guint i = 0; i < exercises->len; i++) {
        Exercise *exercise = exercises->pdata[i];
        if (exercise->is_step
                ? text_answers_step(text, exercise)
                : names_chapter(text, exercise, ".h") || exports_as_stub_does(text, exercise))
            g_ptr_array_add(found, exercise);
    }
    if (found->len > 0)
        return found;
    for (guint i = 0; i < exercises->len; i++) {
        Exercise *exercise = exercises->pdata[i];
        if (!exercise->is_step && names_chapter(text, exercise, "("))
            g_ptr_array_add(found, exercise);
    }
    return found;
}
