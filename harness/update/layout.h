// A folder that `workbook init` lays out: the chapters without their grader.
#pragma once

#include "course/exercise.h"
#include "update/snapshot.h"

// The files that such a folder gets from this workbook, for the chapters of `exercises`.
Snapshot *layout_files(const Workspace *workspace, const GPtrArray *exercises, const char *home,
                       GError **error);

// The files that it was given before.
Snapshot *layout_baseline(const Workspace *workspace, const char *home, GError **error);

// The set of the paths of those that the workspace's home still has as they were given.
GHashTable *layout_unedited(const Workspace *workspace);

typedef struct {
    unsigned chapters;
    unsigned added_files;
} LayoutCounts;

// Writes the files that are missing. It replaces nothing.
bool layout_add_missing(const Workspace *workspace, const GPtrArray *exercises, const char *home,
                        LayoutCounts *counts, GError **error);
