#include "matmul.h"

__global__ void product(const float *a, const float *b, float *c, int m, int n, int k)
{
    __shared__ float as[16][16], bs[16][16];
    const int x = threadIdx.x, y = threadIdx.y;
    const int row = blockIdx.y * 16 + y, col = blockIdx.x * 16 + x;
    float sum = 0;
    for (int p = 0; p < k; p += 16) {
        as[y][x] = row < m && p + x < k ? a[row * k + p + x] : 0;
        bs[y][x] = p + y < k && col < n ? b[(p + y) * n + col] : 0;
        __syncthreads();
        for (int d = 0; d < 16; d++)
            sum += as[y][d] * bs[d][x];
        __syncthreads();
    }
    if (row < m && col < n)
        c[row * n + col] = sum;
}

cudaError_t matmul(const float *d_a, const float *d_b, float *d_c, int m, int n, int k)
{
    if (m == 0 || n == 0)
        return cudaSuccess;
    product<<<dim3((n + 15) / 16, (m + 15) / 16), dim3(16, 16)>>>(d_a, d_b, d_c, m, n, k);
    return cudaGetLastError();
}
