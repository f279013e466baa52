// Gathers an exercise's files, a student's or a solution's, and builds them under the call of its
// contract.
#pragma once

#include "build/build.h"
#include "grade/contract/cases.h"
#include "grade/run/request.h"

// Adds a Source for each of the exercise's files to `result`. A file that is there but is no source
// text gives a WORKBOOK_ERROR; a missing one gives a G_FILE_ERROR.
bool submission_read(const GradeRequest *request, Result *result, GError **error);

// Adds the student's own headers that the result's sources include, with the same errors.
bool submission_add_headers(const GradeRequest *request, Result *result, GError **error);

// The paths of the course's headers that an exercise's files may include. Free it with
// g_strfreev.
char **submission_headers(const Workspace *workspace, const Exercise *exercise);

Build *submission_build(const GradeRequest *request, const Cases *cases, const GPtrArray *sources,
                        bool for_gpu, GPtrArray *findings, GError **error);

// Builds one of the exercise's solutions. NULL, with `error` set, if it is missing or broken.
Build *solution_build(const GradeRequest *request, const Cases *cases, SolutionKind kind,
                      bool for_gpu, GError **error);

// Likewise, for a GPU, the textbook solution with the rung at `path` as its main file.
Build *rung_build(const GradeRequest *request, const Cases *cases, const char *path,
                  GError **error);
