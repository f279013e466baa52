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

    __global__ void run(const float *x, float *y, size_t n) const
    {
        size_t t = blockIdx.x * 64ul + threadIdx.x;
        if (t < n)
            y[t] = horner(d_c, size, x[t]);
    }
};

cudaError_t polynomial_create(Polynomial **polynomial, const float *coefficients, int count)
{
    *polynomial = new Polynomial(coefficients, count);
    return cudaGetLastError();
}

cudaError_t polynomial_evaluate(const Polynomial *polynomial, const float *d_x, float *d_y,
                                size_t n)
{
    polynomial->run<<<n / 64 + 1, 64>>>(d_x, d_y, n);
    return cudaGetLastError();
}

cudaError_t polynomial_destroy(Polynomial *polynomial)
{
    delete polynomial;
    return cudaSuccess;
}
