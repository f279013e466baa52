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

    ~Polynomial()
    {
        cudaFree(d_c);
    }
};

__global__ void each(const Polynomial *self, const float *x, float *y, size_t n)
{
    size_t g = blockIdx.x * 256ul + threadIdx.x;
    if (g < n)
        y[g] = horner(self->d_c, self->size, x[g]);
}

cudaError_t polynomial_create(Polynomial **polynomial, const float *coefficients, int count)
{
    *polynomial = new Polynomial(coefficients, count);
    return cudaGetLastError();
}

cudaError_t polynomial_evaluate(const Polynomial *polynomial, const float *d_x, float *d_y,
                                size_t n)
{
    each<<<n / 256 + 1, 256>>>(polynomial, d_x, d_y, n);
    return cudaGetLastError();
}

cudaError_t polynomial_destroy(Polynomial *polynomial)
{
    delete polynomial;
    return cudaSuccess;
}
