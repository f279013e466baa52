// What is written for each student: a page, its JSON, and the cleaned sources.
#pragma once

#include "class/outcome.h"

bool feedback_write(const Classroom *classroom, const Student *student, const GArray *outcomes,
                    GError **error);

// The name on a student's last feedback, or NULL. The caller frees it.
char *feedback_recall_name(const Classroom *classroom, const char *id);

// For a student who is no longer in the class.
void feedback_remove(const Classroom *classroom, const char *id);
