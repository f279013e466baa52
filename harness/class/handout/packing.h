// The zip that a student hands in: each file at its path from the top of the workbook.
#pragma once

#include "base/output.h"
#include "course/exercise.h"

// Packs the student's files for `exercises` (of Exercise), with their own headers.
bool pack_write(const Workspace *workspace, const GPtrArray *exercises, const char *zip,
                GError **error);

// A zip that holds files of `exercises`, what they include, and nothing else.
OutputKind packed_zip_output(const GPtrArray *exercises);
