// One student's files, result and mark for one exercise.
#pragma once

#include "class/intake/choice.h"
#include "class/run/record.h"

typedef struct {
    const Student *student;
    const Exercise *exercise;
    const Override *override; // may be NULL
    Choice choice;            // its notes tell all that the student should know of the mark
    char *decision;           // the override and its reason, for the instructor alone; or NULL
    GPtrArray *headers;       // of Source: the student's own; NULL if there is no job
    Grader grader;
    char *job;      // the folder that everyone with these files shares; NULL for no files
    Result *result; // NULL if there was nothing to grade
    Marks marks;    // `earned` is NAN where the instructor must decide
} Outcome;

// Chooses the files for the classroom's exercise `index`. It sets no result and no mark.
Outcome outcome_plan(const Classroom *classroom, const Student *student, guint index);
void outcome_clear(Outcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outcome, outcome_clear)

// Writes the cleaned files into `folder`, under the exercise's names for them, and the student's
// own headers into `header_folder`.
bool outcome_copy_files(const Classroom *classroom, const Outcome *outcome, const char *folder,
                        const char *header_folder, GError **error);

// An array with a whole Outcome for each exercise that is graded.
GArray *outcomes_load(const Classroom *classroom, const Student *student);

// Whether its mark is one that the instructor gave.
bool outcome_is_overridden(const Outcome *outcome);

// By the course's weights for exercises. It is NAN if any mark is.
Marks outcomes_total(const Classroom *classroom, const GArray *outcomes);

// What an exercise is marked out of: the weights of what that back end checks.
double full_marks(const Policy *policy);

// Where a student's cleaned files are kept, if the output folder is `out`: there is a folder for
// each exercise, with one for each student, as JPlag and `moss -d` take. The caller frees it.
char *outcome_sources(const char *out, const Exercise *exercise, const char *id);

// The command that grades the same files on the same inputs: those kept in `out`, which is a path
// to the output folder, under the class's course; or, for NULL, the student's own. The caller frees
// it.
char *outcome_replay(const Classroom *classroom, const Outcome *outcome, const char *out);
