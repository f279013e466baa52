// Arithmetic for a whole warp at once.
#pragma once

#include "sim/exec/state.h"

// Computes the running instruction's one result in all 32 lanes, if it is of a common kind.
bool exec_compute_together(const ExecRun *run, uint64_t *restrict out);
