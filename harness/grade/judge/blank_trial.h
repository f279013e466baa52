// A trial with no data, on a card that runs a sample of blocks or none.
#pragma once

#include "grade/judge/judge.h"

// Only what would happen on any data goes to the judge's evidence. NULL if the call failed.
Profile *judge_blank_trial(Judge *judge, Trial trial);
