// Gathers a chapter's files, a student's or a solution's, and builds them under its call.c.
#pragma once

#include "grade/build.h"
#include "grade/grade.h"

// Adds a Source for each of the chapter's files to `result`. A file that is there but is no source
// text gives a WORKBOOK_ERROR; a missing one gives a G_FILE_ERROR.
bool submission_read(const GradeRequest *request, Result *result, GError **error);

// Adds the student's own headers that the result's sources include, with the same errors.
bool submission_add_headers(const GradeRequest *request, Result *result, GError **error);

// The student's files and own headers (of Source) as they are now: as many as could be read before
// an error. Every path whose change could alter them is added to `tried`, if it is not NULL.
GPtrArray *submission_on_disk(const Workspace *workspace, const Chapter *chapter, GPtrArray *tried,
                              GError **error);

// The paths of the course's headers that a chapter's files may include. Free it with
// g_strfreev.
char **submission_headers(const Workspace *workspace, const Chapter *chapter);

Build *submission_build(const GradeRequest *request, const GPtrArray *sources, bool for_gpu,
                        GPtrArray *findings, GError **error);

// Builds one of the chapter's solutions. NULL, with `error` set, if it is missing or broken.
Build *solution_build(const GradeRequest *request, SolutionKind kind, bool for_gpu, GError **error);
