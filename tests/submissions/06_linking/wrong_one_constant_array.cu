#include "linking.h"

#include "horner.cuh"

__constant__ float table[POLYNOMIAL_MAX_COEFFICIENTS];

struct Polynomial {
    int length;
};

__global__ void lookup(int length, const float *x, float *y, size_t n)
{
    size_t j = blockIdx.x * 192ul + threadIdx.x;
    if (j < n)
        y[j] = horner(table, length, x[j]);
}

cudaError_t polynomial_create(Polynomial **polynomial, const float *coefficients, int count)
{
    *polynomial = new Polynomial{count};
    return cudaMemcpyToSymbol(table, coefficients, count * sizeof(float));
}

cudaError_t polynomial_evaluate(const Polynomial *polynomial, const float *d_x, float *d_y,
                                size_t n)
{
    lookup<<<n / 192 + 1, 192>>>(polynomial->length, d_x, d_y, n);
    return cudaGetLastError();
}

cudaError_t polynomial_destroy(Polynomial *polynomial)
{
    delete polynomial;
    return cudaSuccess;
}
