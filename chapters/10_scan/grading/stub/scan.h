/// \file
/// The contract of chapter 10: running totals.
#pragma once

#include <cuda_runtime_api.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/// How many ints of scratch memory the caller provides for a scan of `n` elements.
#define SCAN_SCRATCH_COUNT(n) ((n) / 16 + 1024)

/// Sets `d_out[i]` to the sum of the elements before `d_in[i]`, so that `d_out[0]` is 0. The work
/// may still be running on return.
///
/// No subset of the elements has a sum that overflows an `int`. The three arrays do not overlap.
///
/// \param[in] d_in `n` elements from cudaMalloc, left unchanged.
/// \param[out] d_out `n` elements from cudaMalloc.
/// \param d_scratch SCAN_SCRATCH_COUNT(n) elements from cudaMalloc, to use freely. They may hold
///     anything on entry.
/// \param n From 0 (success, and nothing done) to 2^28.
/// \return cudaSuccess, or the first error that a CUDA call or launch gave.
cudaError_t exclusive_scan(const int *d_in, int *d_out, int *d_scratch, size_t n);

#ifdef __cplusplus
}
#endif
