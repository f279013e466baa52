// The contract of chapter 13: multiply an array by a whole number.
#pragma once

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

// Sets d_out[i] = factor * d_in[i] for each i below n, which is 0 to 2^26.
cudaError_t scale(const float *d_in, float *d_out, int n, int factor);

#ifdef __cplusplus
}
#endif
