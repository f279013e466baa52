// Whether a kernel's blocks can run side by side on the host's cores.
#pragma once

#include "sim/exec/state/run.h"

// True if no block can learn how far the others have come, short of a race. All that the kernel can
// call is then ready to run, so that running it changes nothing in the device.
bool exec_blocks_are_independent(ExecDevice *device, ExecContext *kernel);
