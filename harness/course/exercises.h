// The list of a workbook's exercises, and the ways to name some of them.
#pragma once

#include "course/exercise.h"

// Every exercise in course order, as an array that owns them: those in the workspace's `share`, and
// any that its `home` adds. One with a fault is among them, with every field set, and grading it
// gives an `error`.
GPtrArray *exercises_load(const Workspace *workspace);

// The names of the folders in the student's chapters/ that are no chapter, such as backups.
GPtrArray *exercises_strays(const Workspace *workspace);

// Finds "8", "08", "8a", "08a_warp_sum", "08_reduction" or "chapters/08_reduction/". NULL if none.
// Of two with one id, it finds the instructor's.
const Exercise *exercises_find(const GPtrArray *exercises, const char *text);

// Those that a list such as "0-2, 4a, 08_reduction" names, in course order. A range of numbers
// means main exercises; one with a step at either end ("8a-8c") means all that lies between. The
// array borrows them.
GPtrArray *exercises_select(const GPtrArray *exercises, const char *list, GError **error);

// Their names, as a list that exercises_select reads. The caller frees it.
char *exercises_join(const GPtrArray *exercises);
