// The student's latest result for each chapter, kept in .workbook/progress/CHAPTER.json.
#pragma once

#include "grade/chapter.h"
#include "report/result.h"

// Keeps a result of the student's own files.
bool progress_save(const Workspace *workspace, const Result *result, GError **error);

// NULL if the chapter was never graded.
Result *progress_load(const Workspace *workspace, const Chapter *chapter);

// True if the student's files and own headers are, on disk now, what `result` graded.
bool progress_is_current(const Workspace *workspace, const Result *result, const Chapter *chapter);

// The first chapter whose files, as they are now, have not passed. NULL when all have.
const Chapter *progress_first_unfinished(const Workspace *workspace, const GPtrArray *chapters);
