// Splits a settings file into its groups and keys.
#include "course/settings_lines.h"

#include <string.h>

static void line_clear(void *pointer)
{
    SettingsLine *line = pointer;
    g_free(line->group);
    g_free(line->key);
    g_free(line->value);
}

GArray *settings_lines(const char *text)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(SettingsLine));
    g_array_set_clear_func(lines, line_clear);
    g_auto(GStrv) rows = g_strsplit(text, "\n", -1);
    const char *group = NULL;
    for (unsigned i = 0; rows[i] != NULL; i++) {
        const char *row = g_strstrip(rows[i]);
        const char *equals = strchr(row, '=');
        if (*row == '\0' || *row == '#')
            continue;
        SettingsLine line = {.number = i + 1};
        if (*row == '[' && g_str_has_suffix(row, "]")) {
            group = line.group = g_strndup(row + 1, strlen(row) - 2);
        } else if (equals != NULL && equals != row && group != NULL) {
            line.group = g_strdup(group);
            line.key = g_strchomp(g_strndup(row, (gsize)(equals - row)));
            line.value = g_strchug(g_strdup(equals + 1));
        }
        g_array_append_val(lines, line);
    }
    return lines;
}
