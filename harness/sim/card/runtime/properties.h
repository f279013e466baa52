// What the card says of itself.
#pragma once

#include "sim/card.h"
#include "sim/model/cards.h"
#include "sim/ptx/kernel.h"

#include <cuda_runtime_api.h>

void properties_fill(const SimCardOptions *options, struct cudaDeviceProp *properties);
// False if there is no such attribute.
bool properties_attribute(const SimCardOptions *options, int attribute, int *value);

// By its __launch_bounds__ alone.
uint32_t most_threads(const PtxKernel *kernel);
