#include "horner.cuh"

static __device__ __noinline__ float step(float sum, float x, float c)
{
    return fmaf(sum, x, c);
}

__device__ float horner(const float *c, int count, float x)
{
    float sum = c[--count];
    while (count-- > 0)
        sum = step(sum, x, c[count]);
    return sum;
}
