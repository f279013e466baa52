// Chapter 6's driver: plain C that uses a C++ object on the GPU, through its handle.
// It needs only headers from common/, so that the recipes beside it have one C file to compile.
#include "cuda_check.h"
#include "linking.h"

#include <stdio.h>
#include <stdlib.h>

enum { POINTS = 7 };

static bool evaluate(const Polynomial *polynomial, const float *x, float *y)
{
    const size_t bytes = POINTS * sizeof(float);
    void *d_x = NULL;
    void *d_y = NULL;
    bool ok = false;
    if (!CUDA_OK(cudaMalloc(&d_x, bytes)))
        goto done;
    if (!CUDA_OK(cudaMalloc(&d_y, bytes)))
        goto done;
    if (!CUDA_OK(cudaMemcpy(d_x, x, bytes, cudaMemcpyHostToDevice)))
        goto done;
    if (!CUDA_OK(polynomial_evaluate(polynomial, d_x, d_y, POINTS)))
        goto done;
    if (!CUDA_OK(cudaDeviceSynchronize()))
        goto done;
    ok = CUDA_OK(cudaMemcpy(y, d_y, bytes, cudaMemcpyDeviceToHost));
done:
    cudaFree(d_x);
    cudaFree(d_y);
    return ok;
}

int main(void)
{
    puts("main is running, so every library was found.");

    const float coefficients[] = {1, -3, 0, 2};
    const float x[POINTS] = {-3, -2, -1, 0, 1, 2, 3};
    float y[POINTS];
    Polynomial *cubic = NULL;
    if (!CUDA_OK(polynomial_create(&cubic, coefficients, 4)))
        return EXIT_FAILURE;
    const bool evaluated = evaluate(cubic, x, y);
    if (!CUDA_OK(polynomial_destroy(cubic)) || !evaluated)
        return EXIT_FAILURE;

    puts("p(x) = 1 - 3x + 2x^3");
    for (int i = 0; i < POINTS; i++)
        printf("  p(%2g) = %3g\n", x[i], y[i]);
    return EXIT_SUCCESS;
}
