// Decides what an update does to each file. It changes nothing.
#pragma once

#include "update/snapshot.h"

typedef enum {
    ACTION_TAKE,          // the student had not changed it: the newer comes, or the file goes
    ACTION_MERGE,         // both changes fit in one file
    ACTION_REPLACE,       // the newer comes, or the file goes, and the student's is saved
    ACTION_REPLACE_BLIND, // the same, where nothing tells whether the student had changed it
    ACTION_KEEP,          // the student's stays, and the newer is saved
    ACTION_KEEP_DELETED,  // the same, for a file that the student deleted
    ACTION_BACK_OUT,      // the student's comes back after a `git pull`, and git's is saved
} ActionKind;

typedef struct {
    char *path;
    ActionKind kind;
    Version *mine;  // each is NULL for no file
    Version *newer; // or the merged one
} Action;

// The action has copies of what it is given, and belongs to the array that it is added to.
Action *action_create(const char *path, ActionKind kind, const Version *mine, const Version *newer);
GPtrArray *actions_create(void);

// The actions, by path, that take `mine` from the course `base` to the course `newer`. The bytes of
// what differs between those two must have been read, in `mine` and `newer`.
GPtrArray *plan_actions(Snapshot *base, Snapshot *mine, Snapshot *newer);

// The same for the student's folder. There a student's file that is still its stub follows the
// stub, which is how a handout mends one.
GPtrArray *plan_folder(const char *home, Snapshot *base, Snapshot *newer, GError **error);

bool action_changes_file(const Action *action);
