#include "separable_filter.h"

template <bool Down>
__global__ void pass(const float *a, float *b, int w, int h, const float *t, int r)
{
    const int p = blockIdx.x * 256 + threadIdx.x;
    if (p >= w * h)
        return;
    const int here = Down ? p / w : p % w, last = (Down ? h : w) - 1, step = Down ? w : 1;
    double total = 0;
    for (int d = -r; d <= r; d++)
        total += (double)t[d + r] * a[p + (min(max(here + d, 0), last) - here) * step];
    b[p] = (float)total;
}

cudaError_t separable_filter(const float *d_in, float *d_out, float *d_scratch, int width,
                             int height, const float *taps, int radius)
{
    const size_t bytes = (2 * radius + 1) * sizeof(float);
    float *d_taps;
    cudaError_t err = cudaMalloc(&d_taps, bytes);
    if (err)
        return err;
    cudaMemcpy(d_taps, taps, bytes, cudaMemcpyHostToDevice);
    const int blocks = width * height / 256 + 1;
    pass<false><<<blocks, 256>>>(d_in, d_scratch, width, height, d_taps, radius);
    pass<true><<<blocks, 256>>>(d_scratch, d_out, width, height, d_taps, radius);
    err = cudaGetLastError();
    cudaFree(d_taps);
    return err;
}
