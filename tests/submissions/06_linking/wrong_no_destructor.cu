#include "linking.h"

#include "horner.cuh"

struct Polynomial {
    float *d_c;
    int size;

    Polynomial(const float *c, int count) : size(count)
    {
        cudaMalloc(&d_c, count * sizeof *c);
        cudaMemcpy(d_c, c, count * sizeof *c, cudaMemcpyHostToDevice);
    }
};

__global__ void eval(const float *c, int size, const float *x, float *y, size_t n)
{
    size_t at = blockIdx.x * 512ul + threadIdx.x;
    if (at < n)
        y[at] = horner(c, size, x[at]);
}

cudaError_t polynomial_create(Polynomial **polynomial, const float *coefficients, int count)
{
    *polynomial = new Polynomial(coefficients, count);
    return cudaGetLastError();
}

cudaError_t polynomial_evaluate(const Polynomial *polynomial, const float *d_x, float *d_y,
                                size_t n)
{
    eval<<<n / 512 + 1, 512>>>(polynomial->d_c, polynomial->size, d_x, d_y, n);
    return cudaGetLastError();
}

cudaError_t polynomial_destroy(Polynomial *polynomial)
{
    delete polynomial;
    return cudaSuccess;
}
