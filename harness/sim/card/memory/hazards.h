// Finds races between streams. It keeps its state with each allocation, and shares the guards'
// timeline and log.
#pragma once

#include "sim/card/memory/guards.h"

// Checks a use against the earlier ones, keeps it, and guards it from the host. Takes `ranges`.
void hazards_use(Guards *guards, Allocation *allocation, const Operation *by, AccessClass class,
                 GArray *ranges);
void hazards_forget(Allocation *allocation);
// For a free that waits for nothing: reports the latest use that may be unfinished.
void hazards_report_early_free(const Guards *guards, const Allocation *allocation,
                               SimLocation where);
// Reports what is still writing to the caller's host memory.
void hazards_report_in_flight(const Guards *guards);
