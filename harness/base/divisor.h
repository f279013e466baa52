// Euclid's algorithm.
#pragma once

#include <stdint.h>

// Neither is negative.
static inline int64_t greatest_common_divisor(int64_t a, int64_t b)
{
    while (b != 0) {
        const int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}
