// Reads an exercise's settings.
#pragma once

#include "course/settings.h"

// True if the folder has what only an exercise's grading folder has.
bool settings_mark_folder(const char *grading_folder);

// Never fails: what cannot be read is among the faults.
Settings *settings_load(const Workspace *workspace, const char *grading_folder);
