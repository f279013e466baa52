// The separate checks that make up `workbook check`. Each adds what it finds to `remarks`.
#pragma once

#include "author/remarks.h"
#include "author/samples.h"
#include "grade/run/request.h"

// True in a handout, which has the textbook solution's counts in its place.
bool solutions_are_withheld(const Exercise *exercise);

// Where one of the grader's errors names a file of the exercise's, the words from that name on.
// NULL if it names none: the fault is then the machine's.
const char *fault_in_data(const Workspace *workspace, const Exercise *exercise, const char *error);

// Its settings are sound, its files are there, and it shares no id or file with another.
void check_files(const Exercise *exercise, const GPtrArray *exercises, GString *remarks);

// Every folder in its chapter's grading/ that looks like a step is one.
void check_step_folders(const Exercise *exercise, const GPtrArray *exercises, GString *remarks);

// There is a lesson, with each section that the settings name.
void check_sections(const Exercise *exercise, GString *remarks);

// Each of the lesson's usual mistakes has a sample, and each sample's mistake is in the lesson.
void check_mistakes(const Exercise *exercise, const GPtrArray *samples, GString *remarks);

// Every link in its chapter's lesson leads somewhere.
void check_links(const Workspace *workspace, const Exercise *exercise, GString *remarks);

// The rest run the author's own code, which may crash.

// cases.c compiles, and the settings spell its mistakes and the grader's findings rightly. Returns
// whether anything can be graded.
bool check_cases(const Workspace *workspace, const Exercise *exercise, GString *remarks);

// One program, and the grade that it must get.
typedef struct {
    const char *name;
    char *place; // "FILE:LINE", to blame for what has no line of its own
    GradeRequest request;
    uint64_t seeds;
    bool is_stub;
    const Sample *sample; // with neither, it is a solution
} Candidate;

// Returns whether the program is right, however slow.
bool check_grade(const Candidate *candidate, GString *remarks);
