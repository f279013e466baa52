// Which bits of an arithmetic result are undefined, given those of its sources.
#pragma once

#include "sim/exec/state/run.h"

// The taints of the running instruction's results in these lanes, from its sources as they stand.
void exec_propagate(ExecRun *run, ExecSources in, uint32_t lanes,
                    ExecTaint results[LANES][PTX_MAX_RESULTS]);
