// Large inputs on the simulator, for code that has passed the small ones.
#pragma once

#include "grade/judge/grading.h"
#include "grade/judge/sim_trials.h"

void sizes_judge(Grading *grading, const Build *build, const Profiles *profiles);
