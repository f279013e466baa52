// The trials that `--sizes` asks for.
#pragma once

#include "grade/contract/cases.h"

// Of Trial: one for each function that takes such sizes. `text` is like "64,48", or NULL for none.
// Fails if no function does, or they are past the largest in the table.
GArray *chosen_trials(const Cases *cases, const char *text, GError **error);
