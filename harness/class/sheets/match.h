// Pairs the rows of a gradebook with the students of an upload.
#pragma once

#include "class/intake/roster.h"
#include "class/sheets/export.h"

// Gives each of the export's rows its student, in `students`. Notes each student who has no row,
// and adds an absentee for each row that has no student. False if no student has a row.
bool match_rows(const Export *export, GPtrArray *roster, Student **students);
