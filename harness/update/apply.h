// Carries out a plan in the student's folder, and tells what it did.
#pragma once

#include "update/plan.h"

#include <stdio.h>

// First saves all that the actions displace, under .workbook/saved/update/N, and names it on `out`.
// Only then does it change a file, each in one step, so it can be cut short anywhere and run
// again. `staged` may be NULL: it has the actions for git's index, whose versions are saved too.
bool apply_actions(const char *home, const GPtrArray *actions, const GPtrArray *staged, FILE *out,
                   GError **error);

// Adds to the error that the update can be run again, and returns false.
bool fail_part_way(GError **error);

// The closing lines: what came from `source`.
void print_summary(const GPtrArray *actions, Snapshot *base, const char *source, FILE *out);
