// An exercise, as its folders describe it: a chapter's main one, or a step beside that.
#pragma once

#include "base/workspace.h"
#include "course/settings.h"

#define TEXTBOOK_COUNTS_FILE "textbook_counts.json"

typedef enum { SOLUTION_NONE, SOLUTION_TEXTBOOK, SOLUTION_TUNED, SOLUTION_PEER } SolutionKind;

typedef struct {
    char *name;    // "08_reduction", "08a_warp_sum": what its results and state are kept under
    char *id;      // "08", "08a"
    char *chapter; // the name of the chapter's folder: "08_reduction"
    unsigned number;
    bool is_step;
    bool is_ours;      // one of the workbook's own, and not an instructor's
    bool is_displaced; // its id finds another, so only its name finds it
    char *title;
    char *folder;           // the chapter's: in the workspace's `share`, or else in its `home`
    char *grading_folder;   // with its settings, cases.c and stub/: grading/, or grading/NAME/
    char *solutions_folder; // solutions/NAME/, which a handout lacks
    char *student_folder;   // the chapter's, in the workspace's `home`
    char **files;           // the names of the student's files, the main one first
    Settings *settings;
    char *fault; // what is wrong with its settings, by file and line; NULL if nothing is
} Exercise;

// The caller frees the paths that these return. `index` counts in the exercise's `files`.
char *exercise_student_path(const Exercise *exercise, size_t index);
char *exercise_stub_path(const Exercise *exercise, size_t index);

// textbook.cu for the main file, and textbook_FILE for each other. An exercise with no tuned.cu has
// the textbook serve as both. NULL where there is none, as in a handout.
char *exercise_solution_path(const Exercise *exercise, SolutionKind kind, size_t index);

// The paths of its rung_N_NAME.cu, in order of N: main files that lead from the textbook solution
// to the tuned one, an idea at a time.
GPtrArray *exercise_rung_paths(const Exercise *exercise);

// The paths of its headers, which are those among its stubs. A main exercise also has the others in
// its chapter's folder, though in a checkout those are the student's to edit.
GPtrArray *exercise_released_headers(const Exercise *exercise);

// True for a step whose file the student does not have, as in a folder from before that step.
bool exercise_is_absent_step(const Exercise *exercise);

// True while every one of the student's files is the stub.
bool exercise_is_untouched(const Exercise *exercise);

// A hash of all that decides its verdicts: its cases, rules and contract, and the grader itself.
// The caller frees it.
char *exercise_fingerprint(const Workspace *workspace, const Exercise *exercise);
