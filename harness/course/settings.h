// An exercise's settings: its title, rules, hints and limits. docs/writing-a-chapter.md lists them.
//
// They are in exercise.ini, which inherits from common/grading/defaults.ini. A chapter in release
// 1.0's form has chapter.ini and hints.ini, and inherits no rule.
#pragma once

#include "base/workspace.h"

#define RULE_PREFIX "rule "

typedef struct {
    GKeyFile *keys;        // with all that it inherits, and without the hints
    GKeyFile *hints;       // a group for each
    char *path;            // of exercise.ini or chapter.ini
    char *hints_path;      // the same, or that of hints.ini
    bool is_of_1_0;        // its cases.c includes grading.h
    const char *own_group; // "exercise" or "chapter"
    // Of char, each as "FILE:LINE: what is wrong". A fault stops grading, and a doubt does not.
    GPtrArray *faults;
    GPtrArray *doubts;
    const char *hints_fault; // the one of those that kept the hints from being read, or NULL
} Settings;

void settings_destroy(Settings *settings);

// The caller frees what these return. For a missing key they give NULL, no items and 0.
char *settings_text(const Settings *settings, const char *group, const char *key);
char **settings_list(const Settings *settings, const char *group, const char *key);
double settings_number(const Settings *settings, const char *group, const char *key);

// "FILE:LINE" of a key, or else of its group, or else the file alone. The caller frees it.
char *settings_place(const Settings *settings, const char *group, const char *key);
