// Runs a warp: picks which of its diverged lanes go next, and steps them through their code.
#pragma once

#include "sim/exec/state/run.h"

// Runs until every lane has exited, waits at a barrier or spins. Returns whether any spin.
bool exec_warp_run(ExecRun *run, ExecWarp *warp, ExecContext *kernel);
