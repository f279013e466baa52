// Vectors from shared memory.
//
// Every instruction that is not a multiply-add is lost arithmetic. A thread's patch is now a solid
// square, so a step needs one vector from each tile. The kernel is also cut into the functions that
// the later rungs change.
#include "matmul.h"

constexpr int VECTOR = 4; // floats in a float4
constexpr int THREADS = 256;
constexpr int DEPTH = 16; // steps along k between barriers

// A thread computes a patch of C, and a block a tile.
constexpr int PATCH_M = VECTOR;
constexpr int PATCH_N = VECTOR;
constexpr int TILE_M = 64;
constexpr int TILE_N = 64;

struct Product {
    const float *a;
    const float *b;
    float *c;
    int m, n, k;
};

// The block's parts of A and B for DEPTH steps, in shared memory. A is transposed, so that a piece
// of a column is one vector; its padding spreads the transposing stores over the banks.
struct __align__(16) Tiles {
    float a[DEPTH][TILE_M + VECTOR];
    float b[DEPTH][TILE_N];
};

// What one thread multiplies in one step.
struct Operands {
    float a[PATCH_M];
    float b[PATCH_N];
};

// Zeros stand in for what lies outside a matrix: they add nothing to a sum.
__device__ float element_or_zero(const float *matrix, int rows, int columns, int row, int column)
{
    return row < rows && column < columns ? matrix[(size_t)row * columns + column] : 0.0f;
}

__device__ void load_tiles(Tiles &tiles, const Product &p, int first_k)
{
    const int first_row = (int)blockIdx.y * TILE_M;
    const int first_column = (int)blockIdx.x * TILE_N;
    const int x = (int)(threadIdx.x % DEPTH);
    const int y = (int)(threadIdx.x / DEPTH);
#pragma unroll
    for (int i = 0; i < TILE_M; i += DEPTH) {
        tiles.a[x][y + i] = element_or_zero(p.a, p.m, p.k, first_row + y + i, first_k + x);
        tiles.b[y][x + i] = element_or_zero(p.b, p.k, p.n, first_k + y, first_column + x + i);
    }
}

__device__ void read_vector(float *values, const float *first)
{
    const float4 v = *(const float4 *)first;
    values[0] = v.x;
    values[1] = v.y;
    values[2] = v.z;
    values[3] = v.w;
}

__device__ void read_operands(Operands &operands, const Tiles &tiles, int step, int2 corner)
{
    read_vector(operands.a, &tiles.a[step][corner.y]);
    read_vector(operands.b, &tiles.b[step][corner.x]);
}

__device__ void accumulate(float (*patch)[PATCH_N], const Operands &operands)
{
#pragma unroll
    for (int i = 0; i < PATCH_M; i++)
#pragma unroll
        for (int j = 0; j < PATCH_N; j++)
            patch[i][j] += operands.a[i] * operands.b[j];
}

// Where this thread's patch lies in the block's tile of C.
__device__ int2 patch_corner()
{
    const int t = (int)threadIdx.x;
    return make_int2(t % (TILE_N / PATCH_N) * PATCH_N, t / (TILE_N / PATCH_N) * PATCH_M);
}

__global__ void __launch_bounds__(THREADS) multiply_tiles(Product p)
{
    __shared__ Tiles tiles;
    Operands operands;
    float patch[PATCH_M][PATCH_N] = {};
    const int2 corner = patch_corner();

    for (int first_k = 0; first_k < p.k; first_k += DEPTH) {
        load_tiles(tiles, p, first_k);
        __syncthreads(); // threads read what others loaded
#pragma unroll
        for (int step = 0; step < DEPTH; step++) {
            read_operands(operands, tiles, step, corner);
            accumulate(patch, operands);
        }
        __syncthreads(); // the next round overwrites tiles that slower warps may still be reading
    }

    const int first_row = (int)blockIdx.y * TILE_M + corner.y;
    const int first_column = (int)blockIdx.x * TILE_N + corner.x;
#pragma unroll
    for (int i = 0; i < PATCH_M; i++)
#pragma unroll
        for (int j = 0; j < PATCH_N; j++)
            if (first_row + i < p.m && first_column + j < p.n)
                p.c[(size_t)(first_row + i) * p.n + first_column + j] = patch[i][j];
}

cudaError_t matmul(const float *d_a, const float *d_b, float *d_c, int m, int n, int k)
{
    if (m == 0 || n == 0)
        return cudaSuccess;

    const Product product = {d_a, d_b, d_c, m, n, k};
    const dim3 grid((n + TILE_N - 1) / TILE_N, (m + TILE_M - 1) / TILE_M);
    multiply_tiles<<<grid, THREADS>>>(product);
    return cudaGetLastError();
}
