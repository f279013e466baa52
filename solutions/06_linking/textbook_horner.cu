// Chapter 6's second file, as the lesson teaches it.
#include "horner.cuh"

__device__ float horner(const float *coefficients, int count, float x)
{
    float value = 0.0f;
    for (int k = count - 1; k >= 0; k--)
        value = value * x + coefficients[k];
    return value;
}
