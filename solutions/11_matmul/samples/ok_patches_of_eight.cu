#include "matmul.h"

__global__ void product(const float *a, const float *b, float *c, int m, int n, int k)
{
    __shared__ float as[8][128], bs[8][128];
    const int top = blockIdx.y * 128, left = blockIdx.x * 128;
    const int y0 = threadIdx.x / 16 * 8, x0 = threadIdx.x % 16 * 8;
    float sum[8][8] = {};
    for (int p = 0; p < k; p += 8) {
        for (int e = threadIdx.x; e < 1024; e += 256) {
            const int ar = top + e / 8, ac = p + e % 8, br = p + e / 128, bc = left + e % 128;
            as[e % 8][e / 8] = ar < m && ac < k ? a[ar * k + ac] : 0;
            bs[e / 128][e % 128] = br < k && bc < n ? b[br * n + bc] : 0;
        }
        __syncthreads();
        for (int d = 0; d < 8; d++)
            for (int y = 0; y < 8; y++)
                for (int x = 0; x < 8; x++)
                    sum[y][x] = fmaf(as[d][y0 + y], bs[d][x0 + x], sum[y][x]);
        __syncthreads();
    }
#pragma unroll
    for (int y = 0; y < 8; y++)
#pragma unroll
        for (int x = 0; x < 8; x++)
            if (top + y0 + y < m && left + x0 + x < n)
                c[(top + y0 + y) * n + left + x0 + x] = sum[y][x];
}

cudaError_t matmul(const float *d_a, const float *d_b, float *d_c, int m, int n, int k)
{
    if (m == 0 || n == 0)
        return cudaSuccess;
    product<<<dim3((n + 127) / 128, (m + 127) / 128), 256>>>(d_a, d_b, d_c, m, n, k);
    return cudaGetLastError();
}
