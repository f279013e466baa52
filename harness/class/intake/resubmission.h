// Joins an upload to what a class has already, file by file, so that no work is lost by it.
#pragma once

#include "class/intake/headers.h"

#include <jansson.h>

// A regrade: takes from `again` the student's files for the exercises in `scope`, and leaves the
// rest. Returns the exercises that it brought work for, in an array that borrows them.
GPtrArray *resubmission_accept(const Shelf *shelf, Student *student, const Student *again,
                               const GPtrArray *scope);

typedef struct {
    const GPtrArray *exercises; // all of the course's
    const GPtrArray *graded;    // those worth a note
    // Release 1.0 did not record resubmissions. For its folders this has a key for the hash
    // of each text that it had seen, since any may have been replaced; otherwise it is NULL.
    json_t *seen;
} Keeping;

// A run over the whole class: puts into the upload's `roster` what it must not undo of `saved`,
// the last run's, which it takes apart. That is each file that a student's upload lacks, and each
// resubmission, unless the upload has a later version.
void resubmissions_keep(const Keeping *keeping, GPtrArray *roster, GPtrArray *saved);
