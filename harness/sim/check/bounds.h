// Reports bad addresses, and lets a kernel go on where a real card might.
#pragma once

#include "sim/check/watch.h"

ExecObserver bounds_observer(Watch *watch);
