// Reports the barriers, shuffles and votes at which threads fail to meet.
#pragma once

#include "sim/check/watch.h"

ExecObserver barriers_observer(Watch *watch);
