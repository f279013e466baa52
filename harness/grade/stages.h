// The stages of a grade, in the order in which they run.
#pragma once

#include "grade/judge/grading.h"

// Correctness and safety on small inputs, then technique.
void grade_on_simulator(Grading *grading);

// Small and large inputs, then speed.
void grade_on_gpu(Grading *grading);
