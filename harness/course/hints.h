// An exercise's hints, and which of them the student has seen.
#pragma once

#include "course/exercise.h"
#include "report/writer.h"

// Writes the next hint, and records that it was given. When none is left, or with `review`, writes
// those given so far.
bool hints_write(Writer *writer, const Workspace *workspace, const Exercise *exercise, bool review,
                 GError **error);

// Makes the hints start again from the first.
void hints_forget(const Workspace *workspace, const Exercise *exercise);
