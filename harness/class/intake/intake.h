// Finds the exercises' files in one student's work, however it is packed and named.
#pragma once

#include "base/walk.h"
#include "class/intake/roster.h"

// For each student.
enum {
    INTAKE_MAX_ENTRIES = 20000,
    INTAKE_MAX_CANDIDATES = 1000, // each attempt may bring a file for every exercise
    INTAKE_MAX_NESTING = 3,
    INTAKE_MAX_ARCHIVE_BYTES = 256 << 20,
    INTAKE_MAX_UNPACKED_BYTES = 1 << 30,
};

typedef struct Intake Intake;

// Keeps each cleaned text in the folder `texts`, under its hash.
Intake *intake_create(const GPtrArray *exercises, const char *texts);
void intake_destroy(Intake *intake);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Intake, intake_destroy)

// Adds to the student's files. `owner` gives the entry's path within their work, and its attempt.
WalkStep intake_take(Intake *intake, Student *student, const Owner *owner, const Entry *entry);

// False if a text could not be stored, which is no student's fault.
bool intake_finish(Intake *intake, GError **error);
