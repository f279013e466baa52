#include "separable_filter.h"

struct Weights {
    float at[33];
};

__global__ void fused(const float *in, float *out, int w, int h, Weights k, int r)
{
    __shared__ float sums[4][128 + 32];
    const int x0 = blockIdx.x * 128, y = blockIdx.y * 4 + threadIdx.y;
    const int count = y < h ? min(128, w - x0) : -2 * r;
    for (int i = threadIdx.x; i < count + 2 * r; i += 32) {
        const int x = min(max(x0 + i - r, 0), w - 1);
        float s = 0;
        for (int j = 2 * r; j >= 0; j--)
            s = fmaf(k.at[j], in[min(max(y + j - r, 0), h - 1) * w + x], s);
        sums[threadIdx.y][i] = s;
    }
    __syncthreads();
    for (int i = threadIdx.x; i < count; i += 32) {
        float s = 0;
        for (int j = 2 * r; j >= 0; j--)
            s = fmaf(k.at[j], sums[threadIdx.y][i + j], s);
        out[y * w + x0 + i] = s;
    }
}

cudaError_t separable_filter(const float *d_in, float *d_out, float *d_scratch, int width,
                             int height, const float *taps, int radius)
{
    Weights k = {};
    memcpy(k.at, taps, (2 * radius + 1) * sizeof(float));
    if (width && height)
        fused<<<dim3((width + 127) / 128, (height + 3) / 4), dim3(32, 4)>>>(d_in, d_out, width,
                                                                            height, k, radius);
    return cudaGetLastError();
}
