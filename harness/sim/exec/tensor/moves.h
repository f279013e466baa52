// Moves fragments between memory and a warp's registers. All 32 lanes are running.
#pragma once

#include "sim/exec/state/run.h"

ExecHandler exec_load_fragment, exec_store_fragment, exec_transpose_fragment;
