// Reads an exercise's technique rules, and hands each to its check.
#include "grade/technique/technique.h"

#include "grade/technique/rule.h"

#include <string.h>

// A fixed grid, or a kernel that only large inputs get, can look well at the counted size.
static Finding *check_estimate(Rule *rule, Finding *(*check_rule)(Rule *))
{
    rule->is_estimate = true;
    Finding *finding = check_rule(rule);
    if (finding == NULL)
        return NULL;
    g_autofree char *detail = finding->detail;
    finding->detail = g_strconcat(
        detail, " This shows only on a large input, whose counts are estimated from a few blocks.",
        NULL);
    if (finding->example == NULL)
        finding->example = trial_describe(&rule->probe.trial);
    return finding;
}

static Finding *check(Rule *rule)
{
    static const struct {
        const char *name;
        Finding *(*check)(Rule *);
        bool takes_estimates;
    } checks[] = {
        {"threads", check_threads, false},
        {"coalesced", check_coalesced, true},
        {"bank_conflicts", check_bank_conflicts, true},
        {"count", check_count, true},
        {"linked_call", check_linked_call, false},
    };
    size_t i = 0;
    while (!rule_says(rule, "check", checks[i].name)) // the settings were checked as they were read
        i++;
    Finding *finding = checks[i].check(rule);
    if (finding != NULL || rule->error != NULL || rule->profiles->estimate == NULL ||
        !checks[i].takes_estimates)
        return finding;
    return check_estimate(rule, checks[i].check);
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
