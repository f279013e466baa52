// Reports traps, assertions, the end of the budget and what the interpreter lacks.
#pragma once

#include "sim/check/watch.h"

void outcome_report(Watch *watch, const ExecOutcome *outcome);
