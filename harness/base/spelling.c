// Counts slips of the keyboard: a letter added, dropped, changed or swapped with the next.
#include "base/spelling.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

static bool is_within(const char *typed, const char *word, size_t slips)
{
    for (; *word != '\0' && g_ascii_tolower(*typed) == *word; word++)
        typed++;
    if (*typed == '\0' || *word == '\0')
        return strlen(typed) + strlen(word) <= slips;
    if (slips-- == 0)
        return false;
    return is_within(typed + 1, word, slips) || is_within(typed, word + 1, slips) ||
           is_within(typed + 1, word + 1, slips) ||
           (typed[0] == word[1] && typed[1] == word[0] && is_within(typed + 2, word + 2, slips));
}

const char *spelling_nearest(const char *typed, const char *const *words)
{
    enum { MOST_SLIPS = 2, LETTERS_A_SLIP = 3 };
    for (size_t slips = 0; slips <= MOST_SLIPS; slips++)
        for (const char *const *word = words; *word != NULL; word++)
            if (slips * LETTERS_A_SLIP <= strlen(*word) && is_within(typed, *word, slips))
                return *word;
    return NULL;
}
