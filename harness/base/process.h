// Runs other programs, within limits, and in a sandbox if one is given.
#pragma once

#include "base/patience.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum { TASK_COMPILE, TASK_RUN_SIMULATED, TASK_RUN_ON_GPU } TaskKind;

// Wraps every process that reads or runs a student's code. Such a process starts in `folder`, and
// writes only there. It reads the toolchain and the system's libraries, and nothing of the
// workbook's own: the grader copies in what it needs. It must keep its inherited descriptors 0
// to 5.
typedef struct {
    // Returns the command line that runs `argv` confined. The caller frees it with g_strfreev.
    char **(*wrap)(const char *const *argv, const char *folder, TaskKind task, void *context);
    // Optional. Runs between fork and exec, to set resource limits and give up privileges.
    void (*before_exec)(TaskKind task, void *context);
    void *context;
} Sandbox;

typedef struct {
    const char *const *argv;
    const char *folder; // NULL for the current one
    const Sandbox *sandbox;
    TaskKind task;
    Caps caps;      // for one with no sandbox, which has its own
    const int *fds; // the process gets fds[i] as descriptor 3 + i; -1 skips one
    size_t fd_count;
    bool shares_terminal; // keeps this process's stdin, stdout and stderr; no output is collected
} ProcessSpec;

typedef struct {
    Excess excess; // why it was ended, if it did not end by itself
    int exit_code; // -1 if a signal ended it
    int signal;
    uint64_t allocated_bytes; // what it held if it had to be ended
    char *output; // stdout and stderr, as valid UTF-8, cut short past a limit; the caller frees it
} ProcessEnd;

typedef struct Process Process;

Process *process_start(const ProcessSpec *spec, GError **error);

// The descriptor to watch while waiting for something else, or -1; and what to do when it is ready.
int process_output_fd(const Process *process);
void process_collect_output(Process *process);

// What bounds every wait for the process. It lasts until process_finish.
Patience *process_patience(Process *process);

// Has patience for `timeout_ms` (negative: for ever), ends the process and all that it started,
// and frees `process`.
ProcessEnd process_finish(Process *process, int64_t timeout_ms);

// Both of the above. A program that cannot start has exit code 127, and the reason as its output.
ProcessEnd process_run(const ProcessSpec *spec, int64_t timeout_ms);
