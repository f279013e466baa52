// One technique rule, with all that its check may look at.
#pragma once

#include "grade/judge/sim_trials.h"
#include "grade/technique/textbook.h"

typedef struct {
    const Settings *settings;
    const char *group; // "rule NAME"
    const char *name;
    const Build *build;
    const char *main_file;
    const Profiles *profiles;
    const TextbookCounts *textbook;
    Workload counted;
    Workload probe;
    bool is_estimate; // it is being held against the probe's estimated counts
    GError *error;    // set if the rule is written wrongly
} Rule;

// What a rule on a kernel's counts looks at.
typedef struct {
    const Workload *workload;
    const Profile *profile;
    const SimCounts *textbook;
} Subject;

static inline Subject rule_subject(const Rule *rule)
{
    return rule->is_estimate
               ? (Subject){&rule->probe, rule->profiles->estimate, &rule->textbook->estimate}
               : (Subject){&rule->counted, rule->profiles->counted, &rule->textbook->counted};
}

// The caller frees it.
static inline char *rule_text(const Rule *rule, const char *key)
{
    return settings_text(rule->settings, rule->group, key);
}

// 0 for a key that is left out.
static inline double rule_number(const Rule *rule, const char *key)
{
    return settings_number(rule->settings, rule->group, key);
}

static inline bool rule_has(const Rule *rule, const char *key)
{
    return g_key_file_has_key(rule->settings->keys, rule->group, key, NULL);
}

static inline bool rule_says(const Rule *rule, const char *key, const char *value)
{
    g_autofree char *text = rule_text(rule, key);
    return g_strcmp0(text, value) == 0;
}

// The threads of all the launches made where `site` was. NULL stands for anywhere.
double rule_threads_at(const Profile *profile, const SimLaunch *site);

// How many of those the counted call has beyond the probe's number for each element. A fixed or
// capped grid has many, and what they cost does not grow with the input.
double rule_spare_threads(const Rule *rule, const SimLaunch *site);

// Each returns NULL if its rule holds.
Finding *check_threads(Rule *rule);
Finding *check_coalesced(Rule *rule);
Finding *check_bank_conflicts(Rule *rule);
Finding *check_count(Rule *rule);
Finding *check_linked_call(Rule *rule);
