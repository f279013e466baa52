#include "linking.h"

#include "horner.cuh"

struct Polynomial {
    float c[64];
    int terms;
};

__global__ void apply(Polynomial p, const float *x, float *y, size_t n)
{
    size_t i = blockIdx.x * 128ul + threadIdx.x;
    if (i < n)
        y[i] = horner(p.c, p.terms, x[i]);
}

cudaError_t polynomial_create(Polynomial **polynomial, const float *coefficients, int count)
{
    *polynomial = new Polynomial{{}, count};
    memcpy((*polynomial)->c, coefficients, count * sizeof(float));
    return cudaSuccess;
}

cudaError_t polynomial_evaluate(const Polynomial *polynomial, const float *d_x, float *d_y,
                                size_t n)
{
    apply<<<n / 128 + 1, 128>>>(*polynomial, d_x, d_y, n);
    return cudaGetLastError();
}

cudaError_t polynomial_destroy(Polynomial *polynomial)
{
    delete polynomial;
    return cudaSuccess;
}
