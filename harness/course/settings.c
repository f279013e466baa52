// Looks up an exercise's settings.
#include "course/settings.h"

#include "base/source.h"
#include "course/settings_lines.h"

#include <string.h>

void settings_destroy(Settings *settings)
{
    g_key_file_unref(settings->keys);
    g_key_file_unref(settings->hints);
    g_free(settings->path);
    g_free(settings->hints_path);
    g_ptr_array_unref(settings->faults);
    g_ptr_array_unref(settings->doubts);
    g_free(settings);
}

char *settings_text(const Settings *settings, const char *group, const char *key)
{
    return g_key_file_get_string(settings->keys, group, key, NULL);
}

char **settings_list(const Settings *settings, const char *group, const char *key)
{
    g_autofree char *text = settings_text(settings, group, key);
    g_auto(GStrv) items = g_strsplit_set(text != NULL ? text : "", ";,", -1);
    g_autoptr(GStrvBuilder) list = g_strv_builder_new();
    for (char **item = items; *item != NULL; item++)
        if (*g_strstrip(*item) != '\0')
            g_strv_builder_add(list, *item);
    return g_strv_builder_end(list);
}

// It may be a fraction: "1/32".
double settings_number(const Settings *settings, const char *group, const char *key)
{
    g_autofree char *text = settings_text(settings, group, key);
    if (text == NULL)
        return 0;
    const char *slash = strchr(text, '/');
    return g_ascii_strtod(text, NULL) / (slash != NULL ? g_ascii_strtod(slash + 1, NULL) : 1);
}

char *settings_place(const Settings *settings, const char *group, const char *key)
{
    const char *path =
        g_key_file_has_group(settings->hints, group) ? settings->hints_path : settings->path;
    g_autofree char *text = source_read(path, NULL);
    g_autoptr(GArray) lines = settings_lines(text != NULL ? text : "");
    unsigned number = 0;
    for (guint i = 0; i < lines->len; i++) {
        const SettingsLine *line = &g_array_index(lines, SettingsLine, i);
        if (g_strcmp0(line->group, group) == 0 && (number == 0 || g_strcmp0(line->key, key) == 0))
            number = line->number;
    }
    return number > 0 ? g_strdup_printf("%s:%u", path, number) : g_strdup(path);
}
