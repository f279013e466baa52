// Which calls a graph can hold, and how one is put by.
#pragma once

#include "sim/card/runtime/graph.h"

// The argument that names the call's stream, or -1 if no graph can hold the call.
int graph_work_stream_argument(const char *name);

// For a call that a graph can hold. The caller owns `work->frozen` if this succeeds.
cudaError_t graph_work_take(Call *call, const Entry *entry, GraphWork *work);
