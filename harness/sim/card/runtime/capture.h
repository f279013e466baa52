// Stream capture: work that is given to a capturing stream goes into a graph, and does not run.
#pragma once

#include "sim/card/runtime/call.h"

typedef struct Captures Captures;

Captures *captures_create(void);
void captures_destroy(Captures *captures);

// True if a capture takes the call, or forbids it. `*status` is then its answer.
bool captures_intercept(Call *call, const Entry *entry, cudaError_t *status);
