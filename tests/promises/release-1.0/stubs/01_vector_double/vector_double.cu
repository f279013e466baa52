// Chapter 1: double every element of an array.
// Check: ./workbook grade 01    Stuck: ./workbook hint 01
#include "vector_double.h"

__global__ void double_elements(const int *in, int *out, size_t n)
{
    // TODO 1: double this thread's element. The grid may have more threads than there are elements.
}

cudaError_t vector_double(const int *d_in, int *d_out, size_t n)
{
    // TODO 2: launch enough blocks to cover the array; return the launch status.
    return cudaErrorNotYetImplemented;
}

cudaError_t vector_double_host(const int *in, int *out, size_t n)
{
    // TODO 3: these arrays are on the host, out of a kernel's reach. Have vector_double do the work
    // on device memory of your own. Return the first error, and leave nothing allocated.
    return cudaErrorNotYetImplemented;
}
