#include "grayscale.h"

cudaError_t cudaGetLastError()
{
    return cudaSuccess;
}

cudaError_t grayscale(const uint8_t *, uint8_t *, int, int)
{
    return cudaGetLastError();
}
