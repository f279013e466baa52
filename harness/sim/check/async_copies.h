// Holds each cp.async to be under way from its issue until the wait that covers it.
#pragma once

#include "sim/check/watch.h"

typedef struct AsyncCopies AsyncCopies;

// `races` is told of each copy's write again at its wait, so that other threads need a barrier
// after that.
AsyncCopies *async_copies_create(Watch *watch, ExecObserver races);
void async_copies_destroy(AsyncCopies *copies);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AsyncCopies, async_copies_destroy)

ExecObserver async_copies_observer(AsyncCopies *copies);
