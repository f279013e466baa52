// The students of a class, and the files of theirs that might be a chapter's.
#pragma once

#include "class/lms.h"
#include "grade/chapter.h"

// A file that a student handed in. Every string is set, if only to "".
typedef struct {
    char *path;    // within the student's work, through any archives: "lab.zip/scan.cu"
    char *attempt; // as an Owner's
    char *chapter; // the name of the chapter it might be for; "" if it might hold any
    char *file;    // the chapter's name for it
    char *hash;    // SHA-256 of the cleaned text, and its name in the class's store of texts
    char *hash_as_sent;
    char *refusal; // why it was not read
    bool is_named; // otherwise only its contents point to the chapter
} Candidate;

typedef struct {
    char *id;
    char *name;
    Lms lms;
    char *lateness; // "late", and by how much where that is known; else NULL
    char *attempt;  // the latest
    bool is_absent; // in the gradebook, but not in the upload
    GPtrArray *candidates;
    GPtrArray *notes; // of char: for the instructor, and made anew by each run
} Student;

// Each array of students owns them.
GPtrArray *roster_create(void);
Student *roster_add(GPtrArray *roster, const char *id, const char *name, Lms lms);
Student *roster_find(const GPtrArray *roster, const char *id);
void roster_sort(GPtrArray *roster);

// Keeps the roster for a later run that regrades one student.
bool roster_save(const GPtrArray *roster, const char *path, GError **error);
GPtrArray *roster_load(const char *path, GError **error);

// Copies `candidate`, with "" for each NULL.
void student_add_candidate(Student *student, Candidate candidate);
void student_add_note(Student *student, const char *format, ...) G_GNUC_PRINTF(2, 3);
