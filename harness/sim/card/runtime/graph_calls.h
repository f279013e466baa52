// The runtime's functions that build a graph node by node, and ask about one.
#pragma once

#include "sim/card/runtime/call.h"

// True if the thread has announced a node, and this call is its work. `*status` is then its answer.
bool graph_calls_intercept(Call *call, const Entry *entry, cudaError_t *status);
