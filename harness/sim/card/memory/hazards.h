// Finds races between streams. It keeps its state with each allocation, and shares the guards'
// timeline and log.
#pragma once

#include "sim/card/memory/guards.h"

// Checks a use against the earlier ones, keeps it, and guards it from the host. Takes `ranges`.
void hazards_use(Guards *guards, Allocation *allocation, const Operation *by, AccessClass class,
                 GArray *ranges);
void hazards_forget(Allocation *allocation);
// Reports what is still writing to the caller's host memory.
void hazards_report_in_flight(const Guards *guards);
