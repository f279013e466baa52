/// \file
/// The device function that horner.cu defines and linking.cu calls.
#pragma once

/// The value at `x` of the polynomial with these `count` coefficients, the constant one first.
__device__ float horner(const float *coefficients, int count, float x);
