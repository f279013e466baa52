// Chapter 5: filter the rows, transpose, filter the rows again, transpose back.
// Check: ./workbook grade 05    Stuck: ./workbook hint 05
#include "separable_filter.h"

// A kernel's arguments are copied to the device at its launch, arrays inside structs included.
struct Taps {
    float weight[2 * 16 + 1]; // enough for the largest radius
};

__global__ void filter_rows(const float *in, float *out, int width, int height, Taps taps,
                            int radius)
{
    // TODO 1: give each output the weighted sum of its neighbours in the row. Clamp at both ends.
}

__global__ void transpose_tiles(const float *in, float *out, int width, int height)
{
    // TODO 2: bring your tile from chapter 4.
}

cudaError_t separable_filter(const float *d_in, float *d_out, float *d_scratch, int width,
                             int height, const float *taps, int radius)
{
    // TODO 3: rows, transpose, rows, transpose back, ending in d_out. Return the first error.
    return cudaErrorNotYetImplemented;
}
