// Reports writes to inputs.
#pragma once

#include "sim/check/watch.h"

ExecObserver inputs_observer(Watch *watch);
