// Finds out whether a real GPU works here.
#pragma once

#include "base/workspace.h"

#include <stdint.h>

typedef struct {
    bool works;
    char name[128];      // the card's, or the CUDA error that says why there is none
    uint64_t free_bytes; // with one process on it
} Gpu;

Gpu gpu_find(const Workspace *workspace);
