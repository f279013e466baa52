// A chapter's hints, and which of them the student has seen.
#pragma once

#include "cli/command.h"
#include "report/writer.h"

// Writes the next hint, and records that it was given. When none is left, or with `review`, writes
// those given so far.
bool hints_write(Writer *writer, const Context *context, const Chapter *chapter, bool review,
                 GError **error);

// Makes the hints start again from the first.
void hints_forget(const Context *context, const Chapter *chapter);
