// Carries out copies and fills.
#pragma once

#include "sim/card/runtime/transfer_checks.h"

cudaError_t transfer_copy(Call *call, Transfer *transfer, uint64_t direction);
cudaError_t transfer_fill(Call *call, Transfer *transfer, uint8_t value);
