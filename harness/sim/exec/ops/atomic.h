// Atomic updates of global and shared memory.
#pragma once

#include "sim/exec/state/postponed.h"

ExecHandler *exec_choose_atomic(const PtxInstruction *instruction, ExecVectorSet set);

// Updates an array, element by element, by the form's mode and type. `flushes` concerns floats.
void exec_update_bytes(const PtxInstruction *form, bool flushes, uint8_t *where,
                       const uint8_t *operands, uint32_t bytes);

// Makes them in the order in which they were noted, and forgets them.
void exec_make_postponed_updates(ExecPostponed *postponed);
