// Judges speed on a real GPU, against the chapter's solutions timed in the same run.
#pragma once

#include "grade/stages.h"

// The slowest that passes.
double speed_floor_ms(double textbook_ms);
Medal speed_medal(double student_ms, double tuned_ms);

void speed_judge(Grading *grading, const Build *build);
