// Loading ahead, with one barrier a round.
//
// With few warps to hide its waiting, a thread hides its own. It fetches the next round's tiles
// before it works on this round's, and reads the next step's operands before it multiplies.
#include "matmul.h"

constexpr int VECTOR = 4; // floats in a float4
constexpr int WARP = 32;
constexpr int THREADS = 128;
constexpr int DEPTH = 16; // steps along k between barriers

// A warp's lanes form a grid. Those in a row of it read the same values of A, and those in a column
// the same values of B, which shared memory sends to them all at once. The warps form a grid too.
constexpr int LANES_N = 8;
constexpr int LANES_M = WARP / LANES_N;
constexpr int WARPS_N = 2;
constexpr int WARPS_M = THREADS / WARP / WARPS_N;

// A thread computes a patch of C, and a block a tile.
constexpr int PATCH_M = 16;
constexpr int PATCH_N = 8;
constexpr int TILE_M = WARPS_M * LANES_M * PATCH_M;
constexpr int TILE_N = WARPS_N * LANES_N * PATCH_N;
constexpr int A_LOADS = TILE_M * DEPTH / VECTOR / THREADS;
constexpr int B_LOADS = DEPTH * TILE_N / VECTOR / THREADS;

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

// One thread's share of the next Tiles, in registers on the way from global memory.
struct Share {
    float4 a[A_LOADS];
    float4 b[B_LOADS];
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

// Where this thread's i-th vector lies in a tile of `width` columns: x is the column and y the row.
__device__ int2 place_in_tile(unsigned width, int i)
{
    const unsigned per_row = width / VECTOR;
    return make_int2((int)(threadIdx.x % per_row * VECTOR),
                     (int)(threadIdx.x / per_row + i * (THREADS / per_row)));
}

__device__ void fetch(Share &share, const Product &p, int first_k)
{
    const int first_row = (int)blockIdx.y * TILE_M;
    const int first_column = (int)blockIdx.x * TILE_N;
#pragma unroll
    for (int i = 0; i < A_LOADS; i++) {
        const int2 at = place_in_tile(DEPTH, i);
        share.a[i] = load_four(p.a, first_row + at.y, first_k + at.x, p.m, p.k);
    }
#pragma unroll
    for (int i = 0; i < B_LOADS; i++) {
        const int2 at = place_in_tile(TILE_N, i);
        share.b[i] = load_four(p.b, first_k + at.y, first_column + at.x, p.k, p.n);
    }
}

__device__ void deposit(Tiles &tiles, const Share &share)
{
#pragma unroll
    for (int i = 0; i < A_LOADS; i++) {
        const int2 at = place_in_tile(DEPTH, i);
        tiles.a[at.x][at.y] = share.a[i].x;
        tiles.a[at.x + 1][at.y] = share.a[i].y;
        tiles.a[at.x + 2][at.y] = share.a[i].z;
        tiles.a[at.x + 3][at.y] = share.a[i].w;
    }
#pragma unroll
    for (int i = 0; i < B_LOADS; i++) {
        const int2 at = place_in_tile(TILE_N, i);
        *(float4 *)&tiles.b[at.y][at.x] = share.b[i];
    }
}

// A patch is not one solid piece. It is 4 x 4 squares, interleaved with the other lanes' squares,
// so that neighbouring lanes read neighbouring vectors and no two of them queue at a bank.
template <int COUNT, int LANES> __device__ void read_vectors(float *values, const float *first)
{
#pragma unroll
    for (size_t i = 0; i < COUNT; i += VECTOR) {
        const float4 v = *(const float4 *)(first + i * LANES);
        values[i] = v.x;
        values[i + 1] = v.y;
        values[i + 2] = v.z;
        values[i + 3] = v.w;
    }
}

__device__ void read_operands(Operands &operands, const Tiles &tiles, int step, int2 corner)
{
    read_vectors<PATCH_M, LANES_M>(operands.a, &tiles.a[step][corner.y]);
    read_vectors<PATCH_N, LANES_N>(operands.b, &tiles.b[step][corner.x]);
}

__device__ void accumulate(float (*patch)[PATCH_N], const Operands &operands)
{
#pragma unroll
    for (int i = 0; i < PATCH_M; i++)
#pragma unroll
        for (int j = 0; j < PATCH_N; j++)
            patch[i][j] += operands.a[i] * operands.b[j];
}

// Where this thread's first square lies in the block's tile of C.
__device__ int2 patch_corner()
{
    const int lane = (int)(threadIdx.x % WARP);
    const int warp = (int)(threadIdx.x / WARP);
    return make_int2(warp % WARPS_N * LANES_N * PATCH_N + lane % LANES_N * VECTOR,
                     warp / WARPS_N * LANES_M * PATCH_M + lane / LANES_N * VECTOR);
}

// Asking for only two blocks on a multiprocessor lets each thread have as many registers as it can.
__global__ void __launch_bounds__(THREADS, 2) multiply_tiles(Product p)
{
    // Two of each: one is being filled while the other is in use.
    __shared__ Tiles tiles[2];
    Operands operands[2];
    Share share;
    float patch[PATCH_M][PATCH_N] = {};
    const int2 corner = patch_corner();

    fetch(share, p, 0);
    deposit(tiles[0], share);
    __syncthreads(); // threads read what others deposited
    read_operands(operands[0], tiles[0], 0, corner);

    int current = 0;
    for (int first_k = 0; first_k < p.k; first_k += DEPTH) {
        // The last round has no next tiles. Fetching the first again saves a branch.
        fetch(share, p, first_k + DEPTH < p.k ? first_k + DEPTH : 0);
#pragma unroll
        for (int step = 0; step < DEPTH; step++) {
            if (step == DEPTH - 1) {
                // One barrier does two jobs: the new tiles are complete, and nobody reads the old
                // ones again, so the next round may overwrite them.
                current ^= 1;
                deposit(tiles[current], share);
                __syncthreads();
            }
            read_operands(operands[(step + 1) % 2], tiles[current], (step + 1) % DEPTH, corner);
            accumulate(patch, operands[step % 2]);
        }
    }

    const int first_row = (int)blockIdx.y * TILE_M + corner.y;
    const int first_column = (int)blockIdx.x * TILE_N + corner.x;
#pragma unroll
    for (int i = 0; i < PATCH_M; i++)
#pragma unroll
        for (int j = 0; j < PATCH_N; j += VECTOR)
            store_four(p, first_row + i / VECTOR * VECTOR * LANES_M + i % VECTOR,
                       first_column + j * LANES_N, &patch[i][j]);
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
