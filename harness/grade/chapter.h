// A chapter, as its folder and its grading/chapter.ini describe it.
#pragma once

#include "grade/workspace.h"

typedef enum { SOLUTION_NONE, SOLUTION_TEXTBOOK, SOLUTION_TUNED, SOLUTION_PEER } SolutionKind;

typedef struct {
    char *name; // the folder's: "04_transpose_coalesced"
    unsigned number;
    char *title;
    char *folder;         // under the workspace's `share`
    char *student_folder; // under its `home`
    char **files;         // the names of the student's files, the main one first
    GKeyFile *settings;   // all of chapter.ini
    char *fault;          // what is wrong with grading/, naming the file; NULL if nothing is
} Chapter;

// Every chapter in order, as an array that owns them. One with a fault is among them, with every
// field set, and grading it gives an `error`.
GPtrArray *chapters_load(const Workspace *workspace);

// The names of the folders in the student's chapters/ that are no chapter, such as backups.
GPtrArray *chapters_strays(const Workspace *workspace);

// Finds "4", "04", "04_transpose_coalesced" or "chapters/04_transpose_coalesced/". NULL if none.
const Chapter *chapters_find(const GPtrArray *chapters, const char *text);

// The caller frees the paths that these return. `index` counts in the chapter's `files`.
char *chapter_student_path(const Chapter *chapter, size_t index);
char *chapter_stub_path(const Chapter *chapter, size_t index); // grading/stub/FILE

// solutions/NAME/textbook.cu for the main file, and textbook_FILE for each other. A chapter with no
// tuned.cu has the textbook serve as both. NULL where there is none, as in a handout.
char *chapter_solution_path(const Workspace *workspace, const Chapter *chapter, SolutionKind kind,
                            size_t index);

// The paths of the chapter's headers. Each is the copy in grading/stub where there is one, since in
// a checkout the one in the chapter's folder is the student's to edit.
GPtrArray *chapter_released_headers(const Chapter *chapter);

// True while every one of the student's files is the stub.
bool chapter_is_untouched(const Chapter *chapter);

// A hash of all that decides this chapter's verdicts: its cases, rules and contract, and the
// grader itself. The caller frees it.
char *chapter_fingerprint(const Workspace *workspace, const Chapter *chapter);
