/// \file
/// The contract of chapter 6: a C handle over a C++ class that evaluates a polynomial on the GPU.
#pragma once

#include <cuda_runtime_api.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { POLYNOMIAL_MAX_COEFFICIENTS = 64 };

/// A handle. C is told that the type exists, and never what is in it. Several may be alive at once.
typedef struct Polynomial Polynomial;

/// Makes the polynomial `c[0] + c[1] x + c[2] x^2 + ...`.
///
/// \param[out] polynomial   The handle, for polynomial_destroy to free. NULL after a failure.
/// \param[in]  coefficients `count` floats on the host. The caller may reuse them on return.
/// \param      count        1 to POLYNOMIAL_MAX_COEFFICIENTS.
/// \return The first error, or cudaSuccess.
cudaError_t polynomial_create(Polynomial **polynomial, const float *coefficients, int count);

/// Sets each `d_y[i]` to the polynomial's value at `d_x[i]`. The work may still be running on
/// return.
///
/// \param      polynomial A handle from polynomial_create. It can be used any number of times.
/// \param[in]  d_x        `n` floats on the device, left unchanged.
/// \param[out] d_y        `n` floats on the device.
/// \param      n          0 to 2^28. With 0 there is nothing to do, and the call succeeds.
/// \return The launch's status.
cudaError_t polynomial_evaluate(const Polynomial *polynomial, const float *d_x, float *d_y,
                                size_t n);

/// Frees the handle and all that it owns. Accepts NULL, and then succeeds.
cudaError_t polynomial_destroy(Polynomial *polynomial);

#ifdef __cplusplus
}
#endif
