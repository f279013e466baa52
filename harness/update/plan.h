// Decides what an update does to each file. It changes nothing.
#pragma once

#include "update/snapshot.h"

typedef enum {
    STEP_TAKE,          // the student had not changed it: the newer comes, or the file goes
    STEP_MERGE,         // both changes fit in one file
    STEP_REPLACE,       // the newer comes, or the file goes, and the student's is saved
    STEP_REPLACE_BLIND, // the same, where nothing tells whether the student had changed it
    STEP_KEEP,          // the student's stays, and the newer is saved
    STEP_KEEP_DELETED,  // the same, for a file that the student deleted
    STEP_BACK_OUT,      // the student's comes back after a `git pull`, and git's is saved
} StepKind;

typedef struct {
    char *path;
    StepKind kind;
    Version *mine;  // each is NULL for no file
    Version *newer; // or the merged one
} Step;

// The step has copies of what it is given, and belongs to the array that it is added to.
Step *step_create(const char *path, StepKind kind, const Version *mine, const Version *newer);
GPtrArray *steps_create(void);

// The steps, by path, that take `mine` from the course `base` to the course `newer`. The bytes of
// what differs between those two must have been read, in `mine` and `newer`.
GPtrArray *plan_steps(Snapshot *base, Snapshot *mine, Snapshot *newer);

// The same for the student's folder. There an exercise that is still its stub follows the stub,
// which is how a handout mends one.
GPtrArray *plan_folder(const char *home, Snapshot *base, Snapshot *newer, GError **error);

bool step_changes_file(const Step *step);
