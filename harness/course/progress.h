// The student's latest result for each exercise, kept in .workbook/progress/NAME.json.
#pragma once

#include "course/exercise.h"
#include "report/result.h"

// Keeps a result of the student's own files.
bool progress_save(const Workspace *workspace, const Result *result, GError **error);

// NULL if the exercise was never graded.
Result *progress_load(const Workspace *workspace, const Exercise *exercise);

// True if the student's files and own headers are, on disk now, what `result` graded.
bool progress_is_current(const Workspace *workspace, const Result *result,
                         const Exercise *exercise);

bool progress_has_passed(const Workspace *workspace, const Exercise *exercise);

// True if the exercise at `index` has not passed, unless it is an untouched step that leads up to a
// main exercise which the student has begun: they chose to skip it.
bool progress_is_due(const Workspace *workspace, const GPtrArray *exercises, guint index);

// The first exercise that is due, or NULL.
const Exercise *progress_first_unfinished(const Workspace *workspace, const GPtrArray *exercises);
