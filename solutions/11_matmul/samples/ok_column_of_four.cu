#include "matmul.h"

__global__ void product(const float *a, const float *b, float *c, int m, int n, int k)
{
    __shared__ float as[32][32], bs[32][32];
    const int x = threadIdx.x;
    const int top = blockIdx.y * 32;
    const int col = blockIdx.x * 32 + x;
    float sum[4] = {};
    for (int step = 0; step < (k + 31) / 32; step++) {
        const int p = step * 32;
        for (int y = threadIdx.y; y < 32; y += 8) {
            as[y][x] = top + y < m && p + x < k ? a[(top + y) * k + p + x] : 0;
            bs[y][x] = p + y < k && col < n ? b[(p + y) * n + col] : 0;
        }
        __syncthreads();
        for (int d = 0; d < 32; d++)
            for (int r = 0; r < 4; r++)
                sum[r] += as[threadIdx.y * 4 + r][d] * bs[d][x];
        __syncthreads();
    }
    for (int r = 0; r < 4; r++) {
        const int row = top + threadIdx.y * 4 + r;
        if (row < m && col < n)
            c[row * n + col] = sum[r];
    }
}

cudaError_t matmul(const float *d_a, const float *d_b, float *d_c, int m, int n, int k)
{
    if (m == 0 || n == 0)
        return cudaSuccess;
    product<<<dim3((n + 31) / 32, (m + 31) / 32), dim3(32, 8)>>>(d_a, d_b, d_c, m, n, k);
    return cudaGetLastError();
}
