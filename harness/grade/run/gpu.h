// Finds out whether a real GPU works here.
#pragma once

#include "base/process.h"
#include "base/workspace.h"
#include "sim/model/cards.h"

#include <stdint.h>

typedef struct {
    bool works;
    char name[128];      // the card's, or the CUDA error that says why there is none
    uint64_t free_bytes; // with one process on it
    CardModel model;     // its limits, with the architecture that code is built for here
    Process *probe;      // while the rest is only remembered
} Gpu;

Gpu gpu_find(const Workspace *workspace);

// Waking a GPU takes as long as compiling. So if one worked last time, this answers from memory at
// once, and asks again meanwhile. gpu_confirm must follow.
Gpu gpu_recall(const Workspace *workspace);

// Replaces what was remembered by the new answer, in which the GPU may no longer work.
void gpu_confirm(const Workspace *workspace, Gpu *gpu);
