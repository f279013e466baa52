// A folder that `workbook init` lays out: the chapters without their grader.
#pragma once

#include "course/exercise.h"
#include "update/snapshot.h"

// The files that such a folder gets from this workbook.
Snapshot *layout_files(const Workspace *workspace, const GPtrArray *chapters, const char *home,
                       GError **error);

// The files that it was given before.
Snapshot *layout_baseline(const Workspace *workspace, const char *home, GError **error);

// Writes those that are missing, and counts them. It replaces nothing.
bool layout_add_missing(const Workspace *workspace, const GPtrArray *chapters, const char *home,
                        unsigned *added, GError **error);
