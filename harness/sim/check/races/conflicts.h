// The rule that says which unordered accesses are races.
#pragma once

#include "sim/check/races/visit.h"

// Looks at the cell's accesses in these roles (a bit for each), of which some may be unordered with
// the visit. May mark the visit's stamp.
void conflicts_judge(Visit *visit, uint32_t roles);
