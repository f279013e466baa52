// Chapter 6, as the lesson teaches it: a free kernel, a class that launches it, and C wrappers.
#include "linking.h"

#include "horner.cuh"

#include <new>

enum { BLOCK_THREADS = 256 };

// Not a member: `this` would point into host memory. The method passes what the kernel needs.
static __global__ void evaluate_points(const float *coefficients, int count, const float *x,
                                       float *y, size_t n)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = horner(coefficients, count, x[i]);
}

struct Polynomial {
    Polynomial() = default;
    // A copy would free the same device memory a second time.
    Polynomial(const Polynomial &) = delete;
    Polynomial &operator=(const Polynomial &) = delete;

    ~Polynomial()
    {
        cudaFree(d_coefficients); // waits for any kernel that is still reading them
    }

    // Apart from the constructor, which could not return a status.
    cudaError_t upload(const float *coefficients, int how_many)
    {
        count = how_many;
        const size_t bytes = count * sizeof(float);
        const cudaError_t status = cudaMalloc(&d_coefficients, bytes);
        if (status != cudaSuccess)
            return status;
        return cudaMemcpy(d_coefficients, coefficients, bytes, cudaMemcpyHostToDevice);
    }

    cudaError_t evaluate(const float *d_x, float *d_y, size_t n) const
    {
        if (n == 0)
            return cudaSuccess;
        const unsigned blocks = (unsigned)((n + BLOCK_THREADS - 1) / BLOCK_THREADS);
        evaluate_points<<<blocks, BLOCK_THREADS>>>(d_coefficients, count, d_x, d_y, n);
        return cudaGetLastError();
    }

  private:
    float *d_coefficients = nullptr;
    int count = 0;
};

// These take their C linkage from their declarations in linking.h.

cudaError_t polynomial_create(Polynomial **polynomial, const float *coefficients, int count)
{
    // A plain new would throw, and C cannot catch.
    *polynomial = new (std::nothrow) Polynomial;
    if (!*polynomial)
        return cudaErrorMemoryAllocation;
    const cudaError_t status = (*polynomial)->upload(coefficients, count);
    if (status != cudaSuccess) {
        delete *polynomial;
        *polynomial = nullptr;
    }
    return status;
}

cudaError_t polynomial_evaluate(const Polynomial *polynomial, const float *d_x, float *d_y,
                                size_t n)
{
    return polynomial->evaluate(d_x, d_y, n);
}

cudaError_t polynomial_destroy(Polynomial *polynomial)
{
    delete polynomial; // does nothing with a null pointer
    return cudaSuccess;
}
