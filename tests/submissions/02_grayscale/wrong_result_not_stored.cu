#include "grayscale.h"

static __device__ void store(uint8_t target, float value)
{
    target = (uint8_t)value;
}

__global__ void grey(const uint8_t *in, uint8_t *out, int count)
{
    int id = threadIdx.x + blockIdx.x * 128;
    if (id < count)
        store(out[id], 0.114f * in[id * 3] + 0.587f * in[id * 3 + 1] + 0.299f * in[id * 3 + 2]);
}

cudaError_t grayscale(const uint8_t *d_bgr, uint8_t *d_gray, int width, int height)
{
    grey<<<1 + width * height / 128, 128>>>(d_bgr, d_gray, width * height);
    return cudaGetLastError();
}
