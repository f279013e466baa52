// The students' copy of the workbook: it builds and grades, and holds no answer.
#pragma once

#include "course/course.h"

// Lists what a release wrote, so that the next leaves the instructor's own additions alone.
#define HANDOUT_MANIFEST ".handout.json"

// Lays it out in an empty folder.
bool handout_stage(const Workspace *workspace, const Course *course, const GPtrArray *exercises,
                   const char *folder, GError **error);

// Copies harness/class/templates/`name` to `path` under `folder`.
bool handout_template(const Workspace *workspace, const char *name, const char *folder,
                      const char *path, GError **error);

// Makes `folder` a git repository of the handout, or adds a commit to the one that is there. It
// keeps the exercises released before, which are among `all`. Returns a line that says what
// happened, which the caller frees.
char *handout_release(const Workspace *workspace, const Course *course, const GPtrArray *all,
                      const GPtrArray *exercises, const char *folder, GError **error);
