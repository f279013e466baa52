// Settles the doubts about where outputs came from, by the experiment of sim/decoy.h.
#pragma once

#include "grade/judge/judge.h"

// Makes no call unless the judge's trials have raised a doubt.
void experiment_settle_doubts(const Judge *model);
