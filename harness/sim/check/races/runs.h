// Checks a plain request a run of lanes at a time. Nearly all accesses go no further.
#pragma once

#include "sim/check/races/visit.h"

// All the lanes are in the region of this shadow.
void runs_visit(Races *races, Shadow *shadow, const ExecAccess *access);
