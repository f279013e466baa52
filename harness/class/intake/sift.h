// Decides what one of a student's files is: an exercise's, a header, a stray, or of no interest.
#pragma once

#include "base/walk.h"
#include "class/intake/roster.h"

typedef struct {
    const GPtrArray *exercises;
    const char *texts; // the folder that keeps each cleaned text, under its hash
    Student *student;
    GHashTable *included; // gets the names in the #include lines of the student's code
    Candidate origin;     // the file's `path`, `attempt` and `serial`
} Sifting;

// Adds the file to the student's. False if its text could not be stored.
bool sift_file(const Sifting *sifting, const Entry *entry, GError **error);

// Once all of a student's files are in: one that another includes is no stray.
void sift_finish(Student *student, GHashTable *included);
