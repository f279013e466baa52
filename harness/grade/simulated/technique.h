// Judges technique by the rules in a chapter's chapter.ini.
#pragma once

#include "grade/simulated/textbook.h"
#include "grade/simulated/trials.h"

void technique_judge(Grading *grading, const Build *build, const Profiles *profiles,
                     const TextbookCounts *textbook);
