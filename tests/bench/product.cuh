// Times a kernel that multiplies two SIDE x SIDE matrices.
#pragma once

#include <chrono>
#include <cstdio>
#include <vector>

enum { SIDE = 512 };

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

// Prints the microseconds from the launch to its end. Returns 1 if the product is wrong.
template <typename Factor>
static int time_product(void (*multiply)(const Factor *, const Factor *, float *, int), int tile,
                        dim3 block)
{
    std::vector<float> a((size_t)SIDE * SIDE), b(a.size()), c(a.size());
    for (size_t i = 0; i < a.size(); i++) {
        a[i] = (float)(i % 7);
        b[i] = (float)(i % 11);
    }
    const std::vector<Factor> a_factors(a.begin(), a.end()), b_factors(b.begin(), b.end());
    const size_t bytes = a.size() * sizeof(Factor);
    Factor *d_a, *d_b;
    float *d_c;
    cudaMalloc(&d_a, bytes);
    cudaMalloc(&d_b, bytes);
    cudaMalloc(&d_c, c.size() * sizeof(float));
    cudaMemcpy(d_a, a_factors.data(), bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(d_b, b_factors.data(), bytes, cudaMemcpyHostToDevice);

    const auto start = std::chrono::steady_clock::now();
    multiply<<<dim3(SIDE / tile, SIDE / tile), block>>>(d_a, d_b, d_c, SIDE);
    cudaDeviceSynchronize();
    const auto elapsed = std::chrono::steady_clock::now() - start;

    cudaMemcpy(c.data(), d_c, c.size() * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(d_a);
    cudaFree(d_b);
    cudaFree(d_c);
    printf("%lld\n",
           (long long)std::chrono::duration_cast<std::chrono::microseconds>(elapsed).count());
    return !is_product(a, b, c);
}
