// One technique rule, with all that its check may look at.
#pragma once

#include "grade/simulated/technique.h"

typedef struct {
    GKeyFile *settings;
    const char *group; // "rule NAME"
    const char *name;
    const Build *build;
    const char *main_file;
    const Profiles *profiles;
    const TextbookCounts *textbook;
    Workload counted;
    Workload probe;
    GError *error; // set if the rule is written wrongly
} Rule;

// A missing key is an error in the rule, unless it has a default.
double rule_number(Rule *rule, const char *key);
double rule_number_or(Rule *rule, const char *key, double otherwise);
bool rule_says(const Rule *rule, const char *key, const char *value);

// Each returns NULL if its rule holds.
Finding *check_threads(Rule *rule);
Finding *check_coalesced(Rule *rule);
Finding *check_bank_conflicts(Rule *rule);
Finding *check_count(Rule *rule);
Finding *check_linked_call(Rule *rule);
