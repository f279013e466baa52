// Runs checks side by side, each in a process of its own: a grade is not reentrant, and an author's
// oracle may crash.
#pragma once

#include "author/remarks.h"

#include <stdbool.h>
#include <sys/types.h>

typedef struct Task {
    char *name;
    char *place; // "FILE:LINE", to blame if it crashes
    // Returns whether the tasks that need it can go on. NULL for one that has only its `remarks`.
    bool (*run)(const struct Task *task, GString *remarks);
    const struct Task *needs; // an earlier one, or NULL
    GString *remarks;

    pid_t worker; // while it runs
    bool is_done;
    const struct Task *obstacle; // the task, perhaps this one, that stops those that need it
} Task;

// Runs `tasks` (of Task), `jobs` at a time, and gives each to `report` in order as soon as it can.
// Their remarks travel through files in `folder`.
void tasks_run(const GPtrArray *tasks, unsigned jobs, const char *folder,
               void (*report)(const Task *task, void *context), void *context);
