// Everything that the simulator does with one program, a student's or the textbook's.
#pragma once

#include "grade/judge/grading.h"

typedef struct {
    Profile *counted; // NULL if the program did not get that far
    Profile *probe;   // NULL also if its host code cannot do without the kernels' results
} Profiles;

void profiles_clear(Profiles *profiles);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Profiles, profiles_clear)

// `budget` is of warp instructions, for each call.
Profiles simulate_trials(const GradeRequest *request, const ChapterCases *cases, const Build *build,
                         uint64_t seed, uint64_t budget, Evidence *evidence);
