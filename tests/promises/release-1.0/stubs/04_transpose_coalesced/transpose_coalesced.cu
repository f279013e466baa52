// Chapter 4: transpose with coalesced reads and writes.
// Check: ./workbook grade 04    Stuck: ./workbook hint 04
#include "transpose_coalesced.h"

__global__ void transpose_tiles(const float *in, float *out, int width, int height)
{
    // TODO 1: move one tile per block. Neighbouring threads should touch neighbouring addresses in
    // both arrays. Edge tiles may be partial.
}

cudaError_t transpose_coalesced(const float *d_in, float *d_out, int width, int height)
{
    // TODO 2: launch enough blocks to cover the matrix; return the launch status.
    return cudaErrorNotYetImplemented;
}
