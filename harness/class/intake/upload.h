// Reads an LMS's download, or a folder with a subfolder for each student, into a roster.
#pragma once

#include "class/intake/roster.h"

enum { UPLOAD_MAX_ENTRIES = 1000000, UPLOAD_MAX_STUDENTS = 10000, UPLOAD_MAX_GIGABYTES = 64 };

typedef struct {
    const char *path;
    const GPtrArray *exercises;
    const char *texts;   // the folder for the cleaned texts
    const char *results; // a folder to pass over, should it lie in the upload; may be NULL
    const char *sole_id; // if set, the whole upload is this one student's work
    GPtrArray *warnings; // of char: gets a line for each entry that is no student's
} Upload;

GPtrArray *upload_read(const Upload *upload, GError **error);
