// Grades jobs on this machine, each in a process of its own.
#pragma once

#include "class/jobs/job.h"

// The error's code when the sandbox does not work here.
enum { POOL_NO_SANDBOX = 1 };

// Gives every job a result. A worker that dies or runs away gives its own job an `error`.
bool pool_run(const JobRules *rules, const GPtrArray *jobs, unsigned at_once, GError **error);
