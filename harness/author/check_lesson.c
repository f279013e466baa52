// Checks what points into a lesson, and what the lesson points to.
#include "author/check_parts.h"

#include "author/markdown.h"
#include "base/source.h"

#include <string.h>

#define MISTAKES "Usual mistakes"

// An instructor's copy of one of the workbook's lessons comes before the original.
static char *lesson_path(const Exercise *exercise)
{
    g_autofree char *own = g_build_filename(exercise->student_folder, "README.md", NULL);
    return g_file_test(own, G_FILE_TEST_EXISTS)
               ? g_steal_pointer(&own)
               : g_build_filename(exercise->folder, "README.md", NULL);
}

static void check_section(const Settings *settings, const char *group, const char *key,
                          const char *const *headings, GString *remarks)
{
    g_autofree char *section = settings_text(settings, group, key);
    if (section == NULL || g_strv_contains(headings, section))
        return;
    g_autofree char *place = settings_place(settings, group, key);
    remark(remarks, REMARK_PROBLEM, "%s: the lesson has no heading \"%s\"", place, section);
}

void check_sections(const Exercise *exercise, GString *remarks)
{
    g_autofree char *path = lesson_path(exercise);
    g_autoptr(GError) error = NULL;
    g_autofree char *lesson = source_read(path, &error);
    if (lesson == NULL) {
        remark(remarks, REMARK_PROBLEM, "%s:1: %s", path,
               g_file_test(path, G_FILE_TEST_EXISTS) ? error->message : "the lesson is missing");
        return;
    }
    const Settings *settings = exercise->settings;
    g_auto(GStrv) found = markdown_headings(lesson);
    const char *const *headings = (const char *const *)found;
    check_section(settings, "exercise", "section", headings, remarks);
    g_auto(GStrv) topics = g_key_file_get_keys(settings->keys, "lesson", NULL, NULL);
    for (char **topic = topics; topic != NULL && *topic != NULL; topic++)
        check_section(settings, "lesson", *topic, headings, remarks);
    g_auto(GStrv) groups = g_key_file_get_groups(settings->keys, NULL);
    for (char **group = groups; *group != NULL; group++)
        if (g_str_has_prefix(*group, RULE_PREFIX))
            check_section(settings, *group, "lesson", headings, remarks);
}

// An exercise's own section may list them. Otherwise a main exercise has the lesson's list.
static GArray *usual_mistakes(const Exercise *exercise, const char *lesson)
{
    g_autofree char *section = settings_text(exercise->settings, "exercise", "section");
    g_autoptr(GArray) own = markdown_list(lesson, section != NULL ? section : "", MISTAKES);
    return own->len > 0 || exercise->is_step ? g_steal_pointer(&own)
                                             : markdown_list(lesson, MISTAKES, MISTAKES);
}

static void mark_mistake(const Sample *sample, const GArray *mistakes, bool *is_shown,
                         GString *remarks)
{
    g_autofree char *words = markdown_words(sample->mistake);
    unsigned count = 0;
    for (guint i = 0; i < mistakes->len; i++) {
        const bool has_words = strstr(g_array_index(mistakes, Item, i).words, words) != NULL;
        is_shown[i] |= has_words;
        count += has_words;
    }
    if (count != 1)
        remark(remarks, REMARK_PROBLEM,
               "%s: %s of the lesson's usual mistakes has the words \"%s\"", sample->place,
               count == 0 ? "none" : "more than one", words);
}

void check_mistakes(const Exercise *exercise, const GPtrArray *samples, GString *remarks)
{
    g_autofree char *path = lesson_path(exercise);
    g_autofree char *lesson = source_read(path, NULL);
    if (lesson == NULL)
        return; // which is told with its sections
    g_autoptr(GArray) mistakes = usual_mistakes(exercise, lesson);
    g_autofree bool *is_shown = g_new0(bool, mistakes->len + 1);
    for (guint i = 0; i < samples->len; i++) {
        const Sample *sample = samples->pdata[i];
        if (sample->mistake != NULL)
            mark_mistake(sample, mistakes, is_shown, remarks);
    }
    for (guint i = 0; i < mistakes->len; i++) {
        const Item *mistake = &g_array_index(mistakes, Item, i);
        if (!is_shown[i])
            remark(remarks, exercise->is_ours ? REMARK_PROBLEM : REMARK_NOTE,
                   "%s:%u: no sample of %s shows this mistake: %s", path, mistake->line,
                   exercise->name, mistake->words);
    }
}

// A handout lays an instructor's files over the workbook's, so a link may lead into either.
static char *find_target(const Workspace *workspace, const char *lesson, const char *file)
{
    g_autofree char *folder = g_path_get_dirname(lesson);
    g_autofree char *path = *file ? g_canonicalize_filename(file, folder) : g_strdup(lesson);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&path);
    g_autofree char *chapter = g_path_get_basename(folder);
    g_autofree char *shared = g_build_filename(workspace->share, "chapters", chapter, NULL);
    g_autofree char *original = g_canonicalize_filename(file, shared);
    return g_file_test(original, G_FILE_TEST_EXISTS) ? g_steal_pointer(&original) : NULL;
}

static void check_link(const Workspace *workspace, const Exercise *exercise, const char *lesson,
                       const Link *link, GString *remarks)
{
    g_autofree char *decoded = g_uri_unescape_string(link->target, NULL);
    g_auto(GStrv) parts = g_strsplit(decoded != NULL ? decoded : link->target, "#", 2);
    g_autofree char *target = find_target(workspace, lesson, parts[0]);
    g_autofree char *page =
        target != NULL && g_str_has_suffix(target, ".md") ? source_read(target, NULL) : NULL;
    if (target == NULL && solutions_are_withheld(exercise) &&
        g_regex_match_simple("^\\.\\./(\\w|\\.\\./(chapters|solutions|tests)/)", parts[0],
                             G_REGEX_RAW, 0))
        remark(remarks, REMARK_UNCHECKED, "the link to %s, which a handout may lack", parts[0]);
    else if (target == NULL)
        remark(remarks, REMARK_PROBLEM, "%s:%u: dead link: there is no %s", lesson, link->line,
               parts[0]);
    else if (page != NULL && parts[1] != NULL && *parts[1] && !markdown_has_anchor(page, parts[1]))
        remark(remarks, REMARK_PROBLEM, "%s:%u: dead link: %s has no heading for #%s", lesson,
               link->line, *parts[0] ? parts[0] : "this lesson", parts[1]);
}

void check_links(const Workspace *workspace, const Exercise *exercise, GString *remarks)
{
    g_autofree char *path = lesson_path(exercise);
    g_autofree char *lesson = source_read(path, NULL);
    g_autoptr(GArray) links = markdown_links(lesson != NULL ? lesson : "");
    for (guint i = 0; i < links->len; i++) {
        const Link *link = &g_array_index(links, Link, i);
        if (g_uri_peek_scheme(link->target) == NULL && !g_str_has_prefix(link->target, "//"))
            check_link(workspace, exercise, path, link, remarks);
    }
}
