/// \file
/// The contract of chapter 1: double every element of an array.
#pragma once

#include <cuda_runtime_api.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Sets `d_out[i] = 2 * d_in[i]` for every `i < n`. The work may still be running on return.
///
/// \param[in]  d_in  `n` ints on the device, left unchanged. No product overflows.
/// \param[out] d_out `n` ints on the device.
/// \param      n     0 to 2^28. With 0 there is nothing to do, and the call succeeds.
/// \return The launch's status.
cudaError_t vector_double(const int *d_in, int *d_out, size_t n);

/// The same for arrays on the host: allocates, copies, launches, copies back and frees.
///
/// \param[in]  in  `n` ints on the host, left unchanged.
/// \param[out] out `n` ints on the host, complete on return.
/// \param      n   0 to 2^28.
/// \return The first error, or cudaSuccess. Either way, nothing stays allocated.
cudaError_t vector_double_host(const int *in, int *out, size_t n);

#ifdef __cplusplus
}
#endif
