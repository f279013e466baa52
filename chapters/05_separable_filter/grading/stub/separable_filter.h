/// \file
/// The contract of chapter 5: filter the rows of an image, then its columns.
#pragma once

#include <cuda_runtime_api.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Correlates every row, then every column, with the same taps. Along a row or a column,
/// `out[i]` is the sum of `taps[k] * in[i + k - radius]` for `k` from 0 to `2 * radius`, and an
/// index past either end means the element at that end. The work may still be running on return.
///
/// \param[in]  d_in      `height` rows of `width` floats on the device, left unchanged.
/// \param[out] d_out     The result, of the same shape, on the device.
/// \param      d_scratch As large as the image, on the device, and free to use. It holds nothing
///                       on entry.
/// \param      width     0 to 32768.
/// \param      height    0 to 32768, with 2^28 elements at most. If either side is 0 there is
///                       nothing to do, and the call succeeds.
/// \param[in]  taps      `2 * radius + 1` weights on the **host**, valid during the call. They need
///                       not be symmetric or add up to 1, and may differ from call to call.
/// \param      radius    0 to 16. It may exceed the width or the height.
/// \return The first error, or cudaSuccess.
cudaError_t separable_filter(const float *d_in, float *d_out, float *d_scratch, int width,
                             int height, const float *taps, int radius);

#ifdef __cplusplus
}
#endif
