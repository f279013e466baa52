// What happens when no thread of the running cluster gets any further by itself.
#pragma once

#include "sim/exec/state/run.h"

// Lets copies land, and so on. Returns whether that has let any thread go on.
bool exec_relieve(ExecRun *run);

// Answers "not yet" to all who wait at an mbarrier, as a card does after a time. Returns whether
// there were any.
bool exec_time_out(ExecRun *run);

// Says who waits for what, and ends the launch.
void exec_report_deadlock(ExecRun *run);
