// Vectors from global memory too.
//
// A thread fetches its share of each tile with one load, and stores a row of its patch with one
// store. A vector must be aligned, so matrices whose rows are not still go float by float.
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

// One thread's share of the Tiles, in registers on the way from global memory.
struct Share {
    float4 a;
    float4 b;
};

// What one thread multiplies in one step.
struct Operands {
    float a[PATCH_M];
    float b[PATCH_N];
};

// Elements outside count as 0. Rows are aligned for vectors only if their length allows it.
__device__ float4 load_four(const float *matrix, int row, int column, int rows, int columns)
{
    if (row >= rows || column >= columns)
        return make_float4(0.0f, 0.0f, 0.0f, 0.0f);

    const float *at = matrix + (size_t)row * columns + column;
    if (columns % VECTOR == 0)
        return *(const float4 *)at;
    return make_float4(at[0], column + 1 < columns ? at[1] : 0.0f,
                       column + 2 < columns ? at[2] : 0.0f, column + 3 < columns ? at[3] : 0.0f);
}

__device__ void store_four(const Product &p, int row, int column, const float *values)
{
    if (row >= p.m || column >= p.n)
        return;

    float *at = p.c + (size_t)row * p.n + column;
    if (p.n % VECTOR == 0) {
        *(float4 *)at = make_float4(values[0], values[1], values[2], values[3]);
    } else {
#pragma unroll
        for (int i = 0; i < VECTOR; i++)
            if (column + i < p.n)
                at[i] = values[i];
    }
}

// Where this thread's vector lies in a tile of `width` columns: x is the column and y the row.
__device__ int2 place_in_tile(unsigned width)
{
    const unsigned per_row = width / VECTOR;
    return make_int2((int)(threadIdx.x % per_row * VECTOR), (int)(threadIdx.x / per_row));
}

__device__ void fetch(Share &share, const Product &p, int first_k)
{
    const int first_row = (int)blockIdx.y * TILE_M;
    const int first_column = (int)blockIdx.x * TILE_N;
    const int2 in_a = place_in_tile(DEPTH);
    const int2 in_b = place_in_tile(TILE_N);
    share.a = load_four(p.a, first_row + in_a.y, first_k + in_a.x, p.m, p.k);
    share.b = load_four(p.b, first_k + in_b.y, first_column + in_b.x, p.k, p.n);
}

__device__ void deposit(Tiles &tiles, const Share &share)
{
    const int2 in_a = place_in_tile(DEPTH);
    const int2 in_b = place_in_tile(TILE_N);
    tiles.a[in_a.x][in_a.y] = share.a.x;
    tiles.a[in_a.x + 1][in_a.y] = share.a.y;
    tiles.a[in_a.x + 2][in_a.y] = share.a.z;
    tiles.a[in_a.x + 3][in_a.y] = share.a.w;
    *(float4 *)&tiles.b[in_b.y][in_b.x] = share.b;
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
    Share share;
    float patch[PATCH_M][PATCH_N] = {};
    const int2 corner = patch_corner();

    for (int first_k = 0; first_k < p.k; first_k += DEPTH) {
        fetch(share, p, first_k);
        deposit(tiles, share);
        __syncthreads(); // threads read what others deposited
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
        store_four(p, first_row + i, first_column, patch[i]);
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
