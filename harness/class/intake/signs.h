// Tells from a text which exercise it answers.
#pragma once

#include "course/exercise.h"

// Whether the text defines a function that the step's stub exports, or includes its header.
bool text_answers_step(const char *text, const Exercise *step);

// Those of `exercises` that the text might answer, in an array that borrows them.
GPtrArray *exercises_in_text(const GPtrArray *exercises, const char *text);
