// Makes a call fail because the grader asked for that.
#pragma once

#include "sim/card/runtime/call.h"

// cudaSuccess if the call is to be answered as usual. Otherwise it has failed, with this status.
cudaError_t failures_intercept(Call *call);
