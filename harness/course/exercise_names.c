// Turns what a user types into exercises.
#include "course/exercises.h"

#include <string.h>

// Release 1.0 ended here. An instructor's range must not gain a chapter that came later.
enum { LAST_CHAPTER_OF_1_0 = 12 };

// "8a" is "08a".
static bool is_id_of(const Exercise *exercise, const char *text)
{
    const size_t digits = strspn(text, "0123456789");
    const char *letter = exercise->id + strlen(exercise->id) - exercise->is_step;
    return digits > 0 && g_ascii_strtoull(text, NULL, 10) == exercise->number &&
           g_ascii_strcasecmp(text + digits, letter) == 0;
}

const Exercise *exercises_find(const GPtrArray *exercises, const char *text)
{
    g_autofree char *name = g_path_get_basename(text);
    const Exercise *found = NULL;
    for (guint i = 0; i < exercises->len; i++) {
        const Exercise *exercise = exercises->pdata[i];
        if (g_ascii_strcasecmp(exercise->name, name) == 0)
            return exercise;
        if (is_id_of(exercise, name) && (found == NULL || (found->is_ours && !exercise->is_ours)))
            found = exercise;
    }
    return found;
}

static bool find_index(const GPtrArray *exercises, const char *word, guint *index, GError **error)
{
    if (g_ptr_array_find((GPtrArray *)exercises, exercises_find(exercises, word), index))
        return true;
    g_set_error(error, WORKBOOK_ERROR, 0, "there is no chapter \"%s\"", word);
    return false;
}

static void add_range(const GPtrArray *exercises, guint from, guint to, GHashTable *named)
{
    const Exercise *first = exercises->pdata[from];
    const Exercise *last = exercises->pdata[to];
    const bool takes_steps = first->is_step || last->is_step;
    for (guint i = 0; i < exercises->len; i++) {
        const Exercise *exercise = exercises->pdata[i];
        const bool is_within = takes_steps
                                   ? i >= from && i <= to
                                   : !exercise->is_step && exercise->number >= first->number &&
                                         exercise->number <= last->number;
        const bool is_displaced = exercise->is_ours && exercise->number > LAST_CHAPTER_OF_1_0 &&
                                  exercises_find(exercises, exercise->id) != exercise;
        if (is_within && !is_displaced)
            g_hash_table_add(named, exercises->pdata[i]);
    }
}

GPtrArray *exercises_select(const GPtrArray *exercises, const char *list, GError **error)
{
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    g_auto(GStrv) words = g_strsplit_set(list, ",; \t", -1);
    for (char **word = words; *word != NULL; word++) {
        if (**word == '\0')
            continue;
        const bool is_range =
            g_regex_match_simple("^[0-9]+[a-zA-Z]?-[0-9]+[a-zA-Z]?$", *word, 0, 0);
        g_auto(GStrv) ends = g_strsplit(*word, "-", is_range ? 2 : 1);
        guint first = 0, last = 0;
        if (!find_index(exercises, ends[0], &first, error) ||
            !find_index(exercises, ends[is_range], &last, error))
            return NULL;
        if (is_range)
            add_range(exercises, MIN(first, last), MAX(first, last), named);
        else
            g_hash_table_add(named, exercises->pdata[first]);
    }
    if (g_hash_table_size(named) == 0) {
        g_set_error(error, WORKBOOK_ERROR, 0, "the list of chapters is empty");
        return NULL;
    }
    GPtrArray *selected = g_ptr_array_new();
    for (guint i = 0; i < exercises->len; i++)
        if (g_hash_table_contains(named, exercises->pdata[i]))
            g_ptr_array_add(selected, exercises->pdata[i]);
    return selected;
}

char *exercises_join(const GPtrArray *exercises)
{
    GString *names = g_string_new(NULL);
    for (guint i = 0; i < exercises->len; i++)
        g_string_append_printf(names, "%s%s", i > 0 ? ", " : "",
                               ((const Exercise *)exercises->pdata[i])->name);
    return g_string_free(names, FALSE);
}
