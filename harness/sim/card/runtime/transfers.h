// Carries out copies and fills.
#pragma once

#include "sim/card/runtime/transfer_checks.h"

cudaError_t transfer_copy(Call *call, Transfer *transfer, uint64_t direction);
// Each row repeats the four bytes of `pattern`, from the lowest.
cudaError_t transfer_fill(Call *call, Transfer *transfer, uint32_t pattern);
