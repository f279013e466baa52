#include "matmul.h"

__global__ void product(const float *a, const float *b, float *c, int m, int n, int k)
{
    __shared__ float as[2][16][16], bs[2][16][32];
    const int x = threadIdx.x, y = threadIdx.y;
    const int row = blockIdx.y * 16 + y, col = blockIdx.x * 32 + x;
    float near = 0, far = 0;
    for (int p = 0, set = 0; p < k; p += 16, set ^= 1) {
        as[set][y][x] = row < m && p + x < k ? a[row * k + p + x] : 0;
        for (int half = 0; half < 32; half += 16)
            bs[set][y][x + half] = p + y < k && col + half < n ? b[(p + y) * n + col + half] : 0;
        __syncthreads();
        for (int d = 0; d < 16; d++) {
            near += as[set][y][d] * bs[set][d][x];
            far += as[set][y][d] * bs[set][d][x + 16];
        }
    }
    if (row < m && col < n)
        c[row * n + col] = near;
    if (row < m && col + 16 < n)
        c[row * n + col + 16] = far;
}

cudaError_t matmul(const float *d_a, const float *d_b, float *d_c, int m, int n, int k)
{
    if (m == 0 || n == 0)
        return cudaSuccess;
    product<<<dim3((n + 31) / 32, (m + 15) / 16), dim3(16, 16)>>>(d_a, d_b, d_c, m, n, k);
    return cudaGetLastError();
}
