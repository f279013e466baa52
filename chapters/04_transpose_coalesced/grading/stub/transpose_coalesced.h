/// \file
/// The contract of chapter 4: transpose with coalesced reads and writes.
#pragma once

#include <cuda_runtime_api.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// As chapter 3's transpose_naive, with coalesced global reads and writes and no bank conflicts.
///
/// \param[in]  d_in   A matrix on the device, `width` floats wide and `height` high. Left
/// unchanged.
/// \param[out] d_out  Its transpose, `d_out[x * height + y] = d_in[y * width + x]`, on the device
///                    and apart from `d_in`. The work may still be running on return.
/// \param      width, height 0 to 32768 each, and 2^28 elements at most. An empty matrix succeeds.
/// \return The launch's status.
cudaError_t transpose_coalesced(const float *d_in, float *d_out, int width, int height);

#ifdef __cplusplus
}
#endif
