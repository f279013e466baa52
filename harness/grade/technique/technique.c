// Reads an exercise's technique rules, and hands each to its check.
#include "grade/technique/technique.h"

#include "grade/technique/rule.h"

#include <string.h>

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
    g_assert_not_reached(); // the settings were checked as they were read
}

static void take_text(const Rule *rule, const char *key, char **text)
{
    char *own = rule_text(rule, key);
    if (own != NULL) {
        g_free(*text);
        *text = own;
    }
}

void technique_judge(Grading *grading, const Build *build, const Profiles *profiles,
                     const TextbookCounts *textbook)
{
    const ChapterCases *cases = &grading->cases->lists;
    const Settings *settings = grading->request->exercise->settings;
    g_auto(GStrv) groups = g_key_file_get_groups(settings->keys, NULL);
    for (char **group = groups; *group != NULL; group++) {
        if (!g_str_has_prefix(*group, RULE_PREFIX))
            continue;
        Rule rule = {.settings = settings,
                     .group = *group,
                     .name = *group + strlen(RULE_PREFIX),
                     .build = build,
                     .main_file = grading->request->exercise->files[0],
                     .profiles = profiles,
                     .textbook = textbook,
                     .counted = workload_describe(cases->counted)};
        if (cases->probe.function != NULL)
            rule.probe = workload_describe(cases->probe);
        Finding *finding = check(&rule);
        if (rule.error != NULL)
            evidence_set_fault(grading->evidence, "%s", rule.error->message);
        g_clear_error(&rule.error);
        if (finding == NULL)
            continue;
        finding->rule = g_strdup(rule.name);
        take_text(&rule, "why", &finding->why);
        take_text(&rule, "next", &finding->next);
        take_text(&rule, "lesson", &finding->lesson);
        // A rule about the build holds or fails at every size, so no trial is its example.
        if (finding->example == NULL && finding_kind_is_slow(finding->kind))
            finding->example = trial_describe(&cases->counted);
        evidence_add(grading->evidence, finding);
    }
}
