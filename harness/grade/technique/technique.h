// Judges technique by the rules in an exercise's settings.
#pragma once

#include "grade/judge/sim_trials.h"
#include "grade/technique/textbook.h"

void technique_judge(Grading *grading, const Build *build, const Profiles *profiles,
                     const TextbookCounts *textbook);
