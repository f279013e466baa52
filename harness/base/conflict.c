// Finds conflict markers.
#include "base/conflict.h"

#include <string.h>

bool conflict_marks_line(const char *line)
{
    g_autofree char *alone = g_strndup(line, strcspn(line, "\n"));
    return *alone != '\0' && strchr("<=>|", *alone) != NULL &&
           g_regex_match_simple("^" CONFLICT_MARKER, alone, G_REGEX_RAW, 0);
}

bool conflict_is_absent(const char *text, GError **error)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (size_t i = 0; lines[i] != NULL; i++) {
        if (conflict_marks_line(lines[i])) {
            g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "line %zu: " CONFLICT_ADVICE,
                        i + 1);
            return false;
        }
    }
    return true;
}
