// The simulator's benchmark: a product of two matrices of floats, in shared tiles.
#include "product.cuh"

enum { TILE = 16 };

__global__ void multiply(const float *a, const float *b, float *c, int side)
{
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    const int x = (int)threadIdx.x, y = (int)threadIdx.y;
    const int column = (int)blockIdx.x * TILE + x, row = (int)blockIdx.y * TILE + y;
    float sum = 0;
    for (int start = 0; start < side; start += TILE) {
        a_tile[y][x] = a[row * side + start + x];
        b_tile[y][x] = b[(start + y) * side + column];
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += a_tile[y][k] * b_tile[k][x];
        __syncthreads();
    }
    c[row * side + column] = sum;
}

int main()
{
    return time_product(multiply, TILE, dim3(TILE, TILE));
}
