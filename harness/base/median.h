// The median of some timings.
#pragma once

#include <glib.h>

// Sorts `values`, an array of at least one double.
double median(GArray *values);
