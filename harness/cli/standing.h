// Where the student stands in each chapter, for the commands that say so.
#pragma once

#include "cli/command.h"
#include "report/writer.h"

// The saved result if it is of the student's files as they are now, and otherwise NULL.
Result *standing_current_result(const Context *context, const Chapter *chapter);

bool standing_has_passed(const Context *context, const Chapter *chapter);

// The nearest chapter after the one of that name that has not passed, going round to the first.
// NULL if all the others have.
const Chapter *standing_next_unfinished(const Context *context, const char *name);

// A line for each chapter, with an arrow at `marked` (may be NULL), and then the bar.
void write_standings(Writer *writer, const Context *context, const Chapter *marked);

// "[###..........] 3 of 13 chapters passed"
void write_progress_bar(Writer *writer, const Context *context);
