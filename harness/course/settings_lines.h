// A settings file line by line, since GKeyFile knows no lines and lets a repeated key pass.
#pragma once

#include <glib.h>

typedef struct {
    unsigned number;
    char *group;
    char *key;   // NULL on the line that opens the group
    char *value; // likewise
} SettingsLine;

// Of SettingsLine, without comments and blank lines. A line that is neither has no group.
GArray *settings_lines(const char *text);
