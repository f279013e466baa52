// Says who waits for what when nobody can go on, and what is wrong with an mbarrier's counts.
#pragma once

#include "sim/check/watch.h"

// For EXEC_DIVERGENT_DEADLOCK and EXEC_DIVERGENT_SURPLUS.
void deadlock_report(const Watch *watch, const ExecDivergence *divergence);
