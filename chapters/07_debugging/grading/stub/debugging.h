/// \file
/// The contract of chapter 7: turn a gray image into a line drawing, and measure its ink.
///
/// Images have one byte a pixel, row by row, in memory from cudaMalloc. Each side is from 0 to
/// 32768, with at most 2^28 pixels in all. If either side is 0, a call succeeds and does nothing.
/// Inputs are left unchanged, outputs may hold anything on entry, and the work may still be running
/// on return. Each function returns cudaSuccess, or the first error that a call or launch gave.
#pragma once

#include <cuda_runtime_api.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A pixel of this value or more is ink.
enum { INK_LEVEL = 64 };

/// Sets each pixel of `d_out` to `|right - here| + |below - here|`, or 255 if that is more. Where a
/// pixel has no neighbour to the right or below, it stands in for that neighbour itself.
cudaError_t find_edges(const uint8_t *d_in, uint8_t *d_out, int width, int height);

/// Sets each pixel of `d_out` to the largest of itself and its left and right neighbours in `d_in`.
cudaError_t thicken_lines(const uint8_t *d_in, uint8_t *d_out, int width, int height);

/// Sets `d_strokes[y]`, for each of the `height` rows, to the number of unbroken runs of ink in it.
cudaError_t count_strokes(const uint8_t *d_in, int *d_strokes, int width, int height);

/// Sets `d_ink[x]`, for each of the `width` columns, to the number of its pixels that are ink.
cudaError_t count_ink(const uint8_t *d_in, int *d_ink, int width, int height);

#ifdef __cplusplus
}
#endif
