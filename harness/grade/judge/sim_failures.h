// Makes a function's runtime calls fail in turn, and holds it to what its contract says of that.
#pragma once

#include "grade/judge/judge.h"

// Adds what it finds to `model`'s evidence, and runs in sessions of its own.
void simulate_failures(const Judge *model, TrialList trials);
