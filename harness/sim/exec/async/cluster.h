// What the blocks of a cluster do together, and the registers that a block's warps hand round.
#pragma once

#include "sim/exec/state/run.h"

ExecHandler exec_map_address, exec_get_rank, exec_cluster_arrive;
ExecAttempt exec_cluster_wait, exec_set_registers;

// The running lanes are about to exit, and so count as arrived from now on.
void exec_cluster_leave(ExecRun *run);
