// The students' copy of the workbook: it builds and grades, and holds no answer.
#pragma once

#include "course/course.h"

// Lists what a release wrote, so that the next leaves the instructor's own additions alone.
#define HANDOUT_MANIFEST ".handout.json"

// Lays it out in an empty folder.
bool handout_stage(const Workspace *workspace, const Course *course, const GPtrArray *exercises,
                   const char *folder, GError **error);

// Copies harness/class/handout/templates/`name` to `path` under `folder`.
bool handout_template(const Workspace *workspace, const char *name, const char *folder,
                      const char *path, GError **error);
