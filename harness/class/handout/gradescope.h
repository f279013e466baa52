// Gradescope's autograder: the bundle, and what runs inside it.
#pragma once

#include "class/handout/handout.h"

// The bundle holds a handout, so not even a student who reads all of it finds a solution.
bool gradescope_bundle(const Handout *handout, const char *zip_path, GError **error);

// Grades ROOT/submission within the container's memory and the assignment's timeout. From the start
// ROOT/results/results.json is whole: an exercise is in it as not judged until it has its result.
bool gradescope_run(const Workspace *workspace, const Course *course, const GPtrArray *exercises,
                    const char *root, GError **error);
