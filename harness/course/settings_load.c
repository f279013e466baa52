// Reads an exercise's settings, and adds what it inherits.
#include "course/settings_load.h"

#include "base/conflict.h"
#include "base/source.h"
#include "course/schema.h"
#include "course/settings_lines.h"

#include <string.h>

// What GKeyFile takes. A key may end in a language: `title[de]`.
#define GROUP_NAME "\\A[^][[:cntrl:]]+\\z"
#define KEY_NAME "\\A[^][[:cntrl:]]*[^][[:cntrl:] ](\\[[-.@\\w]+\\])?\\z"

static bool has_file(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

bool settings_mark_folder(const char *grading_folder)
{
    return has_file(grading_folder, "exercise.ini") || has_file(grading_folder, "chapter.ini") ||
           has_file(grading_folder, "cases.c");
}

// Puts each hint in `hints`, and the rest in `keys`. Returns NULL, having added to `problems`, if
// the file is not one of settings.
static GArray *read_file(const char *path, GKeyFile *keys, GKeyFile *hints, GPtrArray *problems)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = source_read(path, &error);
    if (text != NULL && !conflict_is_absent(text, &error))
        g_prefix_error(&error, "%s: ", path);
    if (error != NULL) {
        g_ptr_array_add(problems, g_strdup(error->message));
        return NULL;
    }
    g_autoptr(GArray) lines = settings_lines(text);
    for (guint i = 0; i < lines->len; i++) {
        const SettingsLine *line = &g_array_index(lines, SettingsLine, i);
        if (line->group == NULL ||
            !g_regex_match_simple(line->key ? KEY_NAME : GROUP_NAME,
                                  line->key ? line->key : line->group, 0, 0)) {
            g_ptr_array_add(problems, g_strdup_printf("%s:%u: expected a [group], a `key = value` "
                                                      "under one, or a comment that starts with #",
                                                      path, line->number));
            return NULL;
        }
        GKeyFile *file = g_str_has_prefix(line->group, "hint ") ? hints : keys;
        // A group comes into being with a key.
        g_key_file_set_value(file, line->group, line->key ? line->key : "-",
                             line->key ? line->value : "");
        g_key_file_remove_key(file, line->group, "-", NULL);
    }
    return g_steal_pointer(&lines);
}

static void copy_missing_keys(GKeyFile *defaults, const char *from, GKeyFile *keys, const char *to)
{
    g_auto(GStrv) names = g_key_file_get_keys(defaults, from, NULL, NULL);
    for (char **name = names; *name != NULL; name++) {
        g_autofree char *value = g_key_file_get_value(defaults, from, *name, NULL);
        if (!g_key_file_has_key(keys, to, *name, NULL))
            g_key_file_set_value(keys, to, *name, value);
    }
}

static void inherit_rule(Settings *settings, GKeyFile *defaults, const char *rule, bool is_wanted)
{
    g_autofree char *check = g_key_file_get_value(defaults, rule, "check", NULL);
    // Two rules on counts are about different things, unless they share a name.
    const bool is_count = g_strcmp0(check, "count") == 0;
    if (is_count && settings->is_of_1_0)
        return;
    g_auto(GStrv) groups = g_key_file_get_groups(settings->keys, NULL);
    for (char **group = groups; *group != NULL; group++) {
        g_autofree char *own_check = settings_text(settings, *group, "check");
        if (own_check != NULL && !is_count ? g_strcmp0(own_check, check) == 0
                                           : g_str_equal(*group, rule)) {
            copy_missing_keys(defaults, rule, settings->keys, *group);
            is_wanted = false;
        }
    }
    if (is_wanted && !g_key_file_has_group(settings->keys, rule))
        copy_missing_keys(defaults, rule, settings->keys, rule);
}

static void inherit(Settings *settings, const Workspace *workspace)
{
    g_autofree char *path = g_build_filename(workspace->share, "common/grading/defaults.ini", NULL);
    g_autoptr(GKeyFile) defaults = g_key_file_new();
    g_autoptr(GArray) lines = read_file(path, defaults, defaults, settings->faults);
    g_auto(GStrv) without = settings_list(settings, "exercise", "without");
    g_auto(GStrv) groups = g_key_file_get_groups(defaults, NULL);
    for (char **group = groups; *group != NULL; group++) {
        if (g_str_has_prefix(*group, RULE_PREFIX))
            inherit_rule(settings, defaults, *group,
                         !settings->is_of_1_0 && !g_strv_contains((const char *const *)without,
                                                                  *group + strlen(RULE_PREFIX)));
        else
            copy_missing_keys(defaults, *group, settings->keys, *group);
    }
    for (char **name = without; lines != NULL && *name != NULL; name++) {
        g_autofree char *rule = g_strconcat(RULE_PREFIX, *name, NULL);
        g_autofree char *place = settings_place(settings, "exercise", "without");
        if (!g_key_file_has_group(defaults, rule))
            g_ptr_array_add(settings->faults,
                            g_strdup_printf("%s: %s has no rule `%s`", place, path, *name));
    }
}

Settings *settings_load(const Workspace *workspace, const char *grading_folder)
{
    // With hints.ini alone, it is chapter.ini that is missing.
    const bool is_of_1_0 =
        !has_file(grading_folder, "exercise.ini") &&
        (has_file(grading_folder, "chapter.ini") || has_file(grading_folder, "hints.ini"));
    Settings *settings = g_new(Settings, 1);
    *settings = (Settings){
        .keys = g_key_file_new(),
        .hints = g_key_file_new(),
        .path = g_build_filename(grading_folder, is_of_1_0 ? "chapter.ini" : "exercise.ini", NULL),
        .hints_path =
            g_build_filename(grading_folder, is_of_1_0 ? "hints.ini" : "exercise.ini", NULL),
        .is_of_1_0 = is_of_1_0,
        .own_group = is_of_1_0 ? "chapter" : "exercise",
        .faults = g_ptr_array_new_with_free_func(g_free),
        .doubts = g_ptr_array_new_with_free_func(g_free),
    };
    g_autoptr(GArray) lines =
        read_file(settings->path, settings->keys, settings->hints, settings->faults);
    g_autoptr(GArray) hint_lines = is_of_1_0 ? read_file(settings->hints_path, settings->hints,
                                                         settings->hints, settings->doubts)
                                             : NULL;
    if ((is_of_1_0 ? hint_lines : lines) == NULL)
        settings->hints_fault = *(is_of_1_0 ? settings->doubts : settings->faults)->pdata;
    inherit(settings, workspace);
    if (lines != NULL)
        schema_check(settings, settings->path, lines);
    if (hint_lines != NULL)
        schema_check(settings, settings->hints_path, hint_lines);
    if (lines != NULL && !g_key_file_has_group(settings->keys, settings->own_group))
        g_ptr_array_add(settings->faults, g_strdup_printf("%s:1: the group [%s] is missing",
                                                          settings->path, settings->own_group));
    return settings;
}
