// The sizes that a kernel's clusters may have.
#pragma once

#include "sim/card/runtime/symbols.h"

// Gives a launch the kernel's own cluster, if it asks for none. Returns an empty phrase, or what is
// wrong and its `status`.
Phrase clusters_settle(const SimCard *card, const Registered *registered, ExecLaunch *launch,
                       cudaError_t *status);

// For cudaFuncSetAttribute. It passes over any attribute that is not about clusters.
cudaError_t clusters_set_attribute(Call *call, Registered *registered, int attribute, int value);
