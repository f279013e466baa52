// Chapter 3: transpose a matrix, in the simplest way.
// Check: ./workbook grade 03    Stuck: ./workbook hint 03
#include "transpose_naive.h"

__global__ void transpose_elements(const float *in, float *out, int width, int height)
{
    // TODO 1: move this thread's element, if it has one. The two arrays' rows differ in length.
}

cudaError_t transpose_naive(const float *d_in, float *d_out, int width, int height)
{
    // TODO 2: launch enough blocks to cover the matrix; return the launch status.
    return cudaErrorNotYetImplemented;
}
