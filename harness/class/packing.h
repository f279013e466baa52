// The zip that a student hands in: each file at its path from the top of the workbook.
#pragma once

#include "base/output.h"
#include "grade/chapter.h"

// Packs the student's files for `chapters` (of Chapter), with their own headers.
bool pack_write(const Workspace *workspace, const GPtrArray *chapters, const char *zip,
                GError **error);

// A zip that holds files of `chapters`, what they include, and nothing else.
OutputKind packed_zip_output(const GPtrArray *chapters);
