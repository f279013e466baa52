// Finds the races within one launch, and the bytes that it uses.
#pragma once

#include "sim/check/races/order.h"
#include "sim/check/watch.h"

typedef struct Races Races;

// The order must be observing the launch too.
Races *races_start(Watch *watch, Order *order);
ExecObserver races_observer(Races *races);

// Reports the races, and frees the checker. Appends Footprints, whose ranges the caller frees.
void races_finish(Races *races, GArray *footprints);
