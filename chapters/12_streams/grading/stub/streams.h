/// \file
/// The contract of chapter 12: from host memory, through a kernel, and back.
#pragma once

#include <cuda_runtime_api.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Sets `out[i]` to 3x^2 + 2x + 1, where x is `in[i]`. A kernel does the arithmetic.
///
/// Unlike the earlier chapters' outputs, `out` must be complete on return. Every stream and event
/// that the call creates, it destroys.
///
/// \param[in] in `n` elements of pinned host memory, left unchanged.
/// \param[out] out `n` elements of pinned host memory, which do not overlap `in`.
/// \param d_work `n` elements from cudaMalloc, to use freely. They may hold anything on entry.
/// \param n From 0 (success, and nothing done) to 2^28.
/// \return cudaSuccess, or the first error that a CUDA call or launch gave.
cudaError_t stream_polynomial(const float *in, float *out, float *d_work, size_t n);

#ifdef __cplusplus
}
#endif
