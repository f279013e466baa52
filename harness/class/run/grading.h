// The grading of a class that has been opened.
#pragma once

#include "class/run/classroom.h"

// Grades each distinct submission that has no result yet, or only an `error`.
bool classroom_grade(Classroom *classroom, GError **error);
