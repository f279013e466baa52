/// \file
/// The contract of chapter 11: the product of two matrices.
#pragma once

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Sets C to A times B, in single precision. The work may still be running on return.
///
/// The matrices come from cudaMalloc, are stored row by row, and do not overlap. Each side is from
/// 0 to 32768, and each matrix has at most 2^28 elements. The products may be added in any order.
///
/// \param[in] d_a A: `m` rows of `k`, left unchanged.
/// \param[in] d_b B: `k` rows of `n`, left unchanged.
/// \param[out] d_c C: `m` rows of `n`. Whatever it held is overwritten, by zeros if `k` is 0.
/// \param m The rows of A and C. If it is 0, the call succeeds and does nothing.
/// \param n The columns of B and C. If it is 0, the call succeeds and does nothing.
/// \param k The columns of A and the rows of B.
/// \return cudaSuccess, or the first error that a CUDA call or launch gave.
cudaError_t matmul(const float *d_a, const float *d_b, float *d_c, int m, int n, int k);

#ifdef __cplusplus
}
#endif
