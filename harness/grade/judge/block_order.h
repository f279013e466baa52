// Tells an output that depends on the order of blocks from one that depends on an earlier call.
#pragma once

#include "grade/judge/judge.h"

// For a trial whose first call was right and whose second, which ran in reverse order, was wrong.
bool depends_on_block_order(const Judge *model, Trial trial);
