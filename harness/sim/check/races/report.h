// Collects the races of a launch, and turns them into findings.
#pragma once

#include "sim/check/races/visit.h"

void race_report_add(const Visit *visit, Stamp earlier, Role role, bool is_same_value);
void race_report_all(const Races *races);
