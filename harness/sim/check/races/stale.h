// Finds reads through the read-only cache of bytes that the same launch has written.
#pragma once

#include "sim/check/races/visit.h"

// For a load that is `is_noncoherent`.
void stale_visit(Races *races, const ExecAccess *access);
