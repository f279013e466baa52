// Sums up a shadow as the ranges of bytes that the launch used.
#pragma once

#include "sim/check/races/shadow.h"

// Appends a Footprint for each class of access that there was. The caller frees their ranges.
void footprints_add(GArray *footprints, const Shadow *shadow);
