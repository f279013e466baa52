// The options of nvcc's that `workbook sim` takes, spelled as nvcc spells them.
#pragma once

#include "cli/command.h"

typedef struct {
    GPtrArray *others;       // the arguments that are none of these, borrowed; NULL ends them
    GStrvBuilder *preparing; // -I, -D and -U, with whole paths
    char *standard;          // "c++20", or NULL
    char *architecture;      // "90a", or NULL
} NvccFlags;

void nvcc_flags_clear(NvccFlags *flags);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NvccFlags, nvcc_flags_clear)

// Reads no further than "--". False, having said why, if one has a bad value or none.
bool nvcc_flags_take(int argc, char **argv, NvccFlags *flags);
