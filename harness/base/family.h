// What a process and all that it started are using, as /proc tells it.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

typedef struct {
    pid_t id;
    pid_t parent;
    bool is_asleep; // of its own accord: not running, waiting for a core or a disk, or stopped
    int64_t cpu_us; // with that of the children that it has waited for
    uint64_t resident_bytes;
} Task;

// Reads a process's or a thread's folder, such as "/proc/17". False if it has gone.
bool task_read(const char *folder, Task *task);

typedef struct {
    bool is_asleep; // every thread of it
    int64_t cpu_us;
    uint64_t resident_bytes;
    uint64_t allocated_bytes; // touched or not
    uint64_t written_bytes;   // to a disk, anywhere
} FamilyUsage;

FamilyUsage family_usage(pid_t head);
