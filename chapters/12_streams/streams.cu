// Chapter 12: keep the link to the GPU busy in both directions.
// Check: ./workbook grade 12    Stuck: ./workbook hint 12
#include "streams.h"

__global__ void evaluate(float *values, size_t n)
{
    // TODO 1: replace each value x by 3x^2 + 2x + 1.
}

cudaError_t stream_polynomial(const float *in, float *out, float *d_work, size_t n)
{
    // TODO 2: copy in, evaluate and copy out. Do it for the whole array first.

    // TODO 3: do it in chunks, queued so that one can come back while another goes in.

    // TODO 4: return only when `out` is complete, with the first error and nothing left behind.
    return cudaErrorNotYetImplemented;
}
