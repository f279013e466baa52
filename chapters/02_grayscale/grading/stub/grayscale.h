/// \file
/// The contract of chapter 2: turn a colour image to gray.
#pragma once

#include <cuda_runtime_api.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Sets each pixel of `d_gray` to `0.114 B + 0.587 G + 0.299 R`, within one level of the rounded
/// value. The work may still be running on return.
///
/// \param[in]  d_bgr  `height` rows of `width` pixels on the device, left unchanged. A pixel is
/// three
///                    bytes: blue, green, red. There is no padding between pixels or rows.
/// \param[out] d_gray `height` rows of `width` bytes on the device.
/// \param      width  0 to 32768.
/// \param      height 0 to 32768, with 2^28 pixels at most. If either side is 0 there is nothing to
///                    do, and the call succeeds.
/// \return The launch's status.
cudaError_t grayscale(const uint8_t *d_bgr, uint8_t *d_gray, int width, int height);

#ifdef __cplusplus
}
#endif
