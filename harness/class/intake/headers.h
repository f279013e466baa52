// A student's own headers: which of those handed in an exercise's files mean, and which of them
// stay from run to run. One that was not handed in is left to the course.
#pragma once

#include "class/intake/choice.h"

// Where a class's texts are.
typedef struct {
    const Workspace *workspace;
    const char *texts;
} Shelf;

// Returns an array of Source, each with its path in the student's work. It is NULL if one cannot be
// read, or has a rival.
GPtrArray *headers_find(const Shelf *shelf, const Student *student, const Exercise *exercise,
                        const Choice *choice, GError **error);

// A hash of the names and the texts; "" if there are none. The caller frees it.
char *headers_hash(const GPtrArray *headers);

// A regrade: the headers of `again` serve the exercises in `accepted`, and no other that shares
// them. Adds to `accepted` each exercise in `scope` for which only a header came again.
void headers_accept(const Shelf *shelf, Student *student, const Student *again,
                    const GPtrArray *scope, GPtrArray *accepted);

// A whole run: gives `student` those of `last` that the upload does not replace. `renewed` has the
// exercises for which it brought new work.
void headers_keep(Student *student, const Student *last, const GPtrArray *renewed);
