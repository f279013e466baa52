// Settles who is in a class, with which files and under which rules, from the upload, the gradebook
// and the last run. Neither function saves the roster or the record.
#pragma once

#include "class/run/classroom.h"

bool enrol_class(Classroom *classroom, GError **error);

// Takes the options' `student` from the upload, and everyone else from the last run.
bool enrol_again(Classroom *classroom, GError **error);
