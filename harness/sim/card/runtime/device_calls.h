// What the program has set for the device as a whole.
#pragma once

#include <driver_types.h>
#include <stdint.h>

enum { CARD_LIMIT_KINDS = cudaLimitPersistingL2CacheSize + 1 };

typedef struct Settings {
    uint64_t limits[CARD_LIMIT_KINDS];
    unsigned flags;
} Settings;
