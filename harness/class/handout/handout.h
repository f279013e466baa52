// The students' copy of the workbook: it builds and grades, and holds no answer.
#pragma once

#include "course/course.h"

// Lists what a release wrote, so that the next leaves the instructor's own additions alone.
#define HANDOUT_MANIFEST ".handout.json"

typedef struct {
    const Workspace *workspace;
    const Course *course;
    const GPtrArray *exercises; // those that the students are set
    // The paths, from the home, of the files that are as `init` or `update` left them. The
    // installed ones may be newer.
    GHashTable *unedited;
} Handout;

// Lays it out in an empty folder. Returns a table from the path of each student's file there to
// that of its stub.
GHashTable *handout_stage(const Handout *handout, const char *folder, GError **error);

// Copies harness/class/handout/templates/`name` to `path` under `folder`.
bool handout_template(const Workspace *workspace, const char *name, const char *folder,
                      const char *path, GError **error);
