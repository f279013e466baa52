/// \file
/// The contract of chapter 9: count how often each byte value occurs.
#pragma once

#include <cuda_runtime_api.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// One bin for each value of a byte.
enum { HISTOGRAM_BINS = 256 };

/// Sets `d_bins[v]` to the number of bytes that equal `v`. The work may still be running on return.
///
/// \param[in] d_in `n` bytes from cudaMalloc, left unchanged.
/// \param[out] d_bins HISTOGRAM_BINS counts from cudaMalloc. All are overwritten, even if `n` is 0.
/// \param n From 0 to 2^28.
/// \return cudaSuccess, or the first error that a CUDA call or launch gave.
cudaError_t histogram(const uint8_t *d_in, unsigned int *d_bins, size_t n);

#ifdef __cplusplus
}
#endif
