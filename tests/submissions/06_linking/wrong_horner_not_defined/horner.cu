#include "horner.cuh"

__device__ float horner(const float *c, size_t count, float x)
{
    return count ? c[0] + x * horner(c + 1, count - 1, x) : 0.0f;
}
