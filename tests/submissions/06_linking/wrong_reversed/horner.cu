#include "horner.cuh"

__device__ float horner(const float *a, int n, float x)
{
    float r = 0;
    for (int i = 0; i < n; i++)
        r = r * x + a[i];
    return r;
}
