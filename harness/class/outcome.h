// One student's files, result and mark for one chapter.
#pragma once

#include "class/choice.h"
#include "class/classroom.h"

typedef struct {
    const Chapter *chapter;
    const Override *override; // may be NULL
    Choice choice;            // its notes tell all that the student should know of the mark
    char *job;                // the folder that everyone with these files shares; NULL for no files
    Result *result;           // NULL if there was nothing to grade
    Marks marks;              // `earned` is NAN where the instructor must decide
} Outcome;

// Chooses the files for the classroom's chapter `index`. It sets neither `result` nor `marks`.
Outcome outcome_plan(const Classroom *classroom, const Student *student, guint index);
void outcome_clear(Outcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outcome, outcome_clear)

// Writes the cleaned files into `folder`, under the chapter's names for them.
bool outcome_copy_files(const Classroom *classroom, const Outcome *outcome, const char *folder,
                        GError **error);

// An array with a whole Outcome for each chapter that is graded.
GArray *outcomes_load(const Classroom *classroom, const Student *student);

// By the course's weights for chapters. It is NAN if any mark is.
Marks outcomes_total(const Classroom *classroom, const GArray *outcomes);

// What a chapter is marked out of: the weights of what that back end checks.
double full_marks(const Policy *policy);

// The command that grades the same files on the same inputs: those in `folder` or, for NULL, the
// student's own. The caller frees it.
char *outcome_replay(const Classroom *classroom, const Outcome *outcome, const char *folder);
