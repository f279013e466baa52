/// \file
/// The contract of chapter 3: transpose a matrix, in the simplest way.
#pragma once

#include <cuda_runtime_api.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Sets `d_out[x * height + y] = d_in[y * width + x]` for every column `x` and row `y` of the
/// input. The work may still be running on return.
///
/// \param[in]  d_in   `height` rows of `width` floats on the device, left unchanged.
/// \param[out] d_out  `width` rows of `height` floats on the device. It does not overlap `d_in`.
/// \param      width  0 to 32768.
/// \param      height 0 to 32768, with 2^28 elements at most. If either side is 0 there is nothing
///                    to do, and the call succeeds.
/// \return The launch's status.
cudaError_t transpose_naive(const float *d_in, float *d_out, int width, int height);

#ifdef __cplusplus
}
#endif
