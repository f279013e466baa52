// Judges speed on a real GPU, against the exercise's solutions timed in the same run.
#pragma once

#include "grade/judge/grading.h"

void speed_judge(Grading *grading, const Build *build);
