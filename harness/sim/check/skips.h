// Reports a barrier, a shuffle or a vote that some threads go round, on their way to other work.
//
// Nothing waits for a thread that has exited, so an exit before a meeting is legal. When a meeting
// is held without some threads, the branches that they took are compared with those of a thread
// that came, to find where they parted.
#pragma once

#include "sim/check/watch.h"

typedef struct Skips Skips;

Skips *skips_create(Watch *watch);
void skips_destroy(Skips *skips);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Skips, skips_destroy)

ExecObserver skips_observer(Skips *skips);
