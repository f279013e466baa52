// The types of a buffer's elements.
#pragma once

#include "trials.h"

size_t element_bytes(ElementType type);
bool element_is_float(ElementType type);

// Exact for every type, since a long double holds a 64-bit integer.
long double element_value(ElementType type, const void *values, size_t index);

// The significant digits that tell its values apart.
int element_digits(ElementType type);
