// What is written for each student: a page, its JSON, and the cleaned sources.
#pragma once

#include "class/run/outcome.h"

bool feedback_write(const Classroom *classroom, const Student *student, const GArray *outcomes,
                    GError **error);

// For a student who is no longer in the class.
void feedback_remove(const Classroom *classroom, const char *id);
