// What a worker and all that it started are using, by /proc.
#pragma once

#include "course/course.h"

#include <sys/types.h>

// A snapshot of the machine's processes.
GArray *census_take(void);

// Says which limit the family of `worker` or its `folder` is past; else NULL. The caller frees it.
char *census_excess(const GArray *census, pid_t worker, const char *folder, Allowance allowance);

void census_kill_family(const GArray *census, pid_t worker);
