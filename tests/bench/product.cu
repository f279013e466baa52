// The simulator's benchmark: a product of two SIDE x SIDE matrices of floats, in shared tiles.
// Prints the microseconds from the launch to its end, or fails if the product is wrong.
#include <chrono>
#include <cstdio>
#include <vector>

enum { SIDE = 512, TILE = 16 };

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

// The elements are small whole numbers, so every sum is exact.
static bool is_product(const std::vector<float> &a, const std::vector<float> &b,
                       std::vector<float> c)
{
    for (int row = 0; row < SIDE; row++)
        for (int k = 0; k < SIDE; k++)
            for (int column = 0; column < SIDE; column++)
                c[row * SIDE + column] -= a[row * SIDE + k] * b[k * SIDE + column];
    return c == std::vector<float>(c.size());
}

int main()
{
    std::vector<float> a((size_t)SIDE * SIDE), b(a.size()), c(a.size());
    for (size_t i = 0; i < a.size(); i++) {
        a[i] = (float)(i % 7);
        b[i] = (float)(i % 11);
    }
    const size_t bytes = a.size() * sizeof(float);
    float *d_a, *d_b, *d_c;
    cudaMalloc(&d_a, bytes);
    cudaMalloc(&d_b, bytes);
    cudaMalloc(&d_c, bytes);
    cudaMemcpy(d_a, a.data(), bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(d_b, b.data(), bytes, cudaMemcpyHostToDevice);

    const auto start = std::chrono::steady_clock::now();
    multiply<<<dim3(SIDE / TILE, SIDE / TILE), dim3(TILE, TILE)>>>(d_a, d_b, d_c, SIDE);
    cudaDeviceSynchronize();
    const auto elapsed = std::chrono::steady_clock::now() - start;

    cudaMemcpy(c.data(), d_c, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_a);
    cudaFree(d_b);
    cudaFree(d_c);
    printf("%lld\n",
           (long long)std::chrono::duration_cast<std::chrono::microseconds>(elapsed).count());
    return !is_product(a, b, c);
}
