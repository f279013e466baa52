// Waits on another process for as long as it stays within its time, memory and disk.
//
// Its time is not the wall clock's. It is charged for the processor time that it uses, for what the
// waiter uses on its behalf, and for the time in which both only sleep. So a paused or a busy
// machine costs it nothing.
#pragma once

#include <poll.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

// Of a process with all that it starts. 0 sets no cap.
typedef struct {
    uint32_t memory_megabytes;
    uint32_t disk_megabytes;
} Caps;

// What host code is promised, unless a course says otherwise.
#define DEFAULT_CAPS ((Caps){.memory_megabytes = 4096, .disk_megabytes = 512})

typedef enum {
    EXCESS_NONE,
    EXCESS_TIME,
    EXCESS_MEMORY,
    EXCESS_DISK,
    EXCESS_STARVED, // it has had next to no processor for many times its time: not its fault
} Excess;

// A moment, by the wall clock and by the processor time of the waiter.
typedef struct {
    int64_t wall_us;
    int64_t cpu_us;
} Clocks;

typedef struct {
    pid_t process;
    Caps caps;
    const char *folder; // borrowed; what is in it counts as disk. May be NULL.
    Excess excess;      // the first, which stays

    // The rest is its own.
    bool has_limit;
    int64_t left_us;
    int64_t wall_left_us;
    Clocks charged_to;
    int64_t next_look_us;
    int64_t family_cpu_us;
} Patience;

// Gives it `milliseconds` from now. A negative number sets no limit on time.
void patience_renew(Patience *patience, int64_t milliseconds);

// As poll, but it waits at most `most_ms` and may return 0 sooner. Returns -1, with `excess` set,
// once there is one. A NULL patience has no end.
int patience_poll(Patience *patience, struct pollfd *fds, size_t count, int most_ms);

// For a waiter that has nothing to poll. Ask several times a second.
bool patience_lasts(Patience *patience);

// Charges nothing for what the waiter has done since `start`.
Clocks clocks_now(void);
void patience_excuse(Patience *patience, Clocks start);
