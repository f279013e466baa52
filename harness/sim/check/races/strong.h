// Checks volatile and atomic requests, and passes on what they tell.
#pragma once

#include "sim/check/races/visit.h"

void strong_visit(Races *races, const ExecAccess *access);
