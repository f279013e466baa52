// Reads a chapter's technique rules, and hands each to its check.
#include "grade/simulated/rule.h"

#include <string.h>

#define GROUP_PREFIX "rule "

double rule_number(Rule *rule, const char *key)
{
    return g_key_file_get_double(rule->settings, rule->group, key,
                                 rule->error == NULL ? &rule->error : NULL);
}

double rule_number_or(Rule *rule, const char *key, double otherwise)
{
    return g_key_file_has_key(rule->settings, rule->group, key, NULL) ? rule_number(rule, key)
                                                                      : otherwise;
}

bool rule_says(const Rule *rule, const char *key, const char *value)
{
    g_autofree char *text = g_key_file_get_string(rule->settings, rule->group, key, NULL);
    return text != NULL && strcmp(g_strchomp(text), value) == 0;
}

static Finding *check(Rule *rule)
{
    static const struct {
        const char *name;
        Finding *(*check)(Rule *);
    } checks[] = {
        {"threads", check_threads},
        {"coalesced", check_coalesced},
        {"bank_conflicts", check_bank_conflicts},
        {"count", check_count},
        {"linked_call", check_linked_call},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++)
        if (rule_says(rule, "check", checks[i].name))
            return checks[i].check(rule);
    g_set_error(&rule->error, WORKBOOK_ERROR, 0, "`check` names no known check");
    return NULL;
}

static void take_text(const Rule *rule, const char *key, char **text)
{
    char *own = g_key_file_get_string(rule->settings, rule->group, key, NULL);
    if (own != NULL) {
        g_free(*text);
        *text = own;
    }
}

void technique_judge(Grading *grading, const Build *build, const Profiles *profiles,
                     const TextbookCounts *textbook)
{
    const ChapterCases *cases = grading->cases;
    GKeyFile *settings = grading->request->chapter->settings;
    g_auto(GStrv) groups = g_key_file_get_groups(settings, NULL);
    for (char **group = groups; *group != NULL; group++) {
        if (!g_str_has_prefix(*group, GROUP_PREFIX))
            continue;
        Rule rule = {.settings = settings,
                     .group = *group,
                     .name = *group + strlen(GROUP_PREFIX),
                     .build = build,
                     .main_file = grading->request->chapter->files[0],
                     .profiles = profiles,
                     .textbook = textbook,
                     .counted = workload_describe(cases->counted)};
        if (cases->probe.function != NULL)
            rule.probe = workload_describe(cases->probe);
        Finding *finding = check(&rule);
        if (rule.error != NULL) {
            evidence_set_fault(grading->evidence, "[%s] in the chapter's chapter.ini: %s", *group,
                               rule.error->message);
            g_clear_error(&rule.error);
            g_clear_pointer(&finding, finding_destroy);
        }
        if (finding == NULL)
            continue;
        take_text(&rule, "why", &finding->why);
        take_text(&rule, "next", &finding->next);
        take_text(&rule, "lesson", &finding->lesson);
        // A rule about the build holds or fails at every size, so no trial is its example.
        if (finding->example == NULL && finding_kind_is_slow(finding->kind))
            finding->example = trial_describe(&cases->counted);
        evidence_add(grading->evidence, finding);
    }
}
