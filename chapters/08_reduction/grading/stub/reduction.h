/// \file
/// The contract of chapter 8: add up an array.
#pragma once

#include <cuda_runtime_api.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Sets `*d_sum` to the sum of the array. The work may still be running on return.
///
/// No subset of the elements has a sum that overflows an `int`, so any order of adding will do.
///
/// \param[in] d_in `n` elements from cudaMalloc, left unchanged.
/// \param[out] d_sum One element from cudaMalloc. Whatever it held is overwritten, by 0 if `n` is
/// 0.
/// \param n From 0 to 2^28.
/// \return cudaSuccess, or the first error that a CUDA call or launch gave.
cudaError_t reduce_sum(const int *d_in, int *d_sum, size_t n);

#ifdef __cplusplus
}
#endif
