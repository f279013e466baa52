// What each kernel takes of a card, as `ptxas -v` prints it.
#pragma once

#include "sim/counts.h"

// `symbol` is the kernel's name in the PTX. All is 0 if `report` does not have it.
SimResources resources_find(const char *report, const char *symbol);

// The most static shared memory of any kernel in the report.
uint32_t resources_most_shared(const char *report);
