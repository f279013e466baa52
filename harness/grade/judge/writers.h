// Finds the lines behind an element of an output, in the journal of the call that made it.
#pragma once

#include "grade/contract/workload.h"
#include "grade/run/profile.h"

typedef struct {
    SimLocation where;
    char *action;
} WriterLine;

// The first is the line to look at. One that is not known has no action.
typedef struct {
    WriterLine lines[MAX_SITES];
} Writers;

// For an element of the workload's buffer `index`. `profile` may be NULL.
Writers writers_of_element(const Profile *profile, const Workload *workload, size_t index,
                           size_t element);

// For an output that is wrong as a whole: its last write.
Writers writers_of_outputs(const Profile *profile, const Workload *workload);

void writers_clear(Writers *writers);

// "65535 blocks of 256 threads". The caller frees it.
char *launch_describe(const SimLaunch *launch);
