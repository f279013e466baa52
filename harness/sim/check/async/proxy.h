// The copy engine and wgmma do not see an ordinary store, whatever orders the two, unless a
// fence.proxy.async lies on the way from one to the other.
#pragma once

#include "sim/check/async/state.h"

GArray *proxy_create_fences(void);
void proxy_note_fence(Async *async, const ExecThreads *threads, PtxSpace space);

// Whether there is one between a write and what any of these lanes of the running block does next.
bool proxy_is_fenced(const Async *async, Stamp write, PtxSpace space, uint32_t warp,
                     uint32_t lanes);
