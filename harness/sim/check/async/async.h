// Checks asynchronous work. A copy or a wgmma is an agent of its own: what it does is unordered
// with everything from its start until a wait that covers it, and with every thread that has not
// heard of that wait.
#pragma once

#include "sim/check/races/order.h"
#include "sim/check/watch.h"

typedef struct Async Async;

// The order must be observing the launch too, and come later in the list.
Async *async_start(Watch *watch, Order *order);
ExecObserver async_observer(Async *async);
void async_finish(Async *async);
