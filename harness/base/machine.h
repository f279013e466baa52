// What this machine withholds from the grader, so that it is not held against the code.
#pragma once

#include "base/patience.h"

// The stack that host code gets everywhere, so that what fits at home fits for the instructor.
enum { HOST_STACK_BYTES = 8 << 20 };

// Says which of this process's limits would stop a child before `caps` do, as in "memory is limited
// to 146 MB (ulimit -v)", or that `folder` is nearly full. NULL if none. The caller frees it.
char *machine_shortage(Caps caps, const char *folder);

bool machine_disk_is_full(const char *folder);

// Whether a signal comes from outside the process: from a person, a limit or a lack of memory.
bool machine_sends_signal(int number);

// For use between fork and exec. It never raises a hard limit.
void limit_set(unsigned resource, uint64_t most);
