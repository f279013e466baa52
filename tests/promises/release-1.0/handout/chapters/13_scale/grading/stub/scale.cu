// Chapter 13: multiply an array by a whole number.
#include "scale.h"

cudaError_t scale(const float *d_in, float *d_out, int n, int factor)
{
    return cudaErrorNotYetImplemented;
}
