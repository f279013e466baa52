// Which groups, keys and values an exercise's settings may have.
#pragma once

#include "course/settings.h"

// Adds to the settings' faults and doubts what is wrong in `lines` (of SettingsLine), which are
// those of the file at `path`. The inherited keys must be in the settings already.
void schema_check(Settings *settings, const char *path, const GArray *lines);
