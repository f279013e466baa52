// Chapter 6: a C handle over a C++ class, with device code in two files. Start in horner.cu.
// Check: ./workbook grade 06    Stuck: ./workbook hint 06
#include "linking.h"

#include "horner.cuh"

#include <new>

// TODO 2: write a kernel that calls horner for each element.

// What the handle points to. In C++ a struct is a class whose members start out public.
struct Polynomial {
    // TODO 3: give it a copy of the coefficients that a kernel can reach, a method that launches
    // your kernel, and a destructor that frees what it owns.
};

// TODO 4: C cannot make an object, call a method or run a destructor. These three do so for it.

cudaError_t polynomial_create(Polynomial **polynomial, const float *coefficients, int count)
{
    return cudaErrorNotYetImplemented;
}

cudaError_t polynomial_evaluate(const Polynomial *polynomial, const float *d_x, float *d_y,
                                size_t n)
{
    return cudaErrorNotYetImplemented;
}

cudaError_t polynomial_destroy(Polynomial *polynomial)
{
    return cudaErrorNotYetImplemented;
}
