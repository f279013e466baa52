// PTX gives nearly every value a register of its own. Values that are never wanted at the same time
// can share one, which keeps a warp's registers few enough to stay in the processor's cache.
#pragma once

#include "sim/ptx/code.h"

// Numbers the body's registers anew, and sets `register_count` and `unset_register_count`.
void ptx_share_registers(PtxBody *body);
