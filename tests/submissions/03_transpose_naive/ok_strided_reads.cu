#include "transpose_naive.h"

__global__ void gather(const float *a, float *t, int w, int h)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int j = blockIdx.y * blockDim.y + threadIdx.y;
    if (i < h && j < w)
        t[j * h + i] = __ldg(&a[i * w + j]);
}

cudaError_t transpose_naive(const float *d_in, float *d_out, int width, int height)
{
    if (width > 0 && height > 0)
        gather<<<dim3((height + 63) / 64, (width + 3) / 4), dim3(64, 4)>>>(d_in, d_out, width,
                                                                           height);
    return cudaGetLastError();
}
