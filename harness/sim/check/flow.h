// Reports writes to inputs, and sums up the flow of data.
#pragma once

#include "sim/check/watch.h"

ExecObserver flow_observer(Watch *watch);
