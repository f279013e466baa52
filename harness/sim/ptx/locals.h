// Finds the accesses to local arrays whose index is not known when compiling.
#pragma once

#include "sim/ptx/code.h"

// Sets PTX_FLAG_INDEXED on them. Each register must still have its own number.
void ptx_mark_indexed_locals(PtxBody *body);
