// Runs a warp: picks which of its diverged lanes go next, and steps them through their code.
#pragma once

#include "sim/exec/state/run.h"

// Runs each warp of the running block in turn, as far as it can go. Returns whether any gave way
// because it was spinning.
bool exec_run_warps(ExecRun *run, ExecContext *kernel);
