// The benchmark of the simulator's tensor cores: product.cu's matrices as halves, by mma.sync.
// Each warp has one 16 x 8 tile of the result, which is the most moving for each product.
#include "product.cuh"

#include <cuda_fp16.h>

enum { TILE = 32, PITCH = TILE + 8, WARPS = 8 };

__global__ void multiply(const __half *a, const __half *b, float *c, int side)
{
    __shared__ __align__(16) __half a_tile[TILE][PITCH], b_tile[TILE][PITCH];
    const int lane = (int)threadIdx.x, warp = (int)threadIdx.y;
    const int top = (int)blockIdx.y * TILE, left = (int)blockIdx.x * TILE;
    const int row = warp / 4 * 16, column = warp % 4 * 8;
    float sums[4] = {};
    for (int start = 0; start < side; start += TILE) {
        for (int y = warp; y < TILE; y += WARPS) {
            a_tile[y][lane] = a[(top + y) * side + start + lane];
            b_tile[y][lane] = b[(start + y) * side + left + lane];
        }
        __syncthreads();
        for (int k = 0; k < TILE; k += 16)
            asm volatile("{ .reg .b32 a<4>, b<2>;"
                         "ldmatrix.sync.aligned.m8n8.x4.b16 {a0, a1, a2, a3}, [%4];"
                         "ldmatrix.sync.aligned.m8n8.x2.trans.b16 {b0, b1}, [%5];"
                         "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3},"
                         "{a0, a1, a2, a3}, {b0, b1}, {%0, %1, %2, %3}; }"
                         : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                         : "l"(&a_tile[row + lane % 16][k + lane / 16 * 8]),
                           "l"(&b_tile[k + lane % 16][column])
                         : "memory");
        __syncthreads();
    }
    for (int i = 0; i < 4; i++)
        c[(top + row + lane / 4 + i / 2 * 8) * side + left + column + lane % 4 * 2 + i % 2] =
            sums[i];
}

int main()
{
    return time_product(multiply, TILE, dim3(32, WARPS));
}
