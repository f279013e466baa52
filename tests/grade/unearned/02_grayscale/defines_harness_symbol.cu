#include "grayscale.h"

extern "C" int chapter_call(const void *)
{
    return 0;
}

cudaError_t grayscale(const uint8_t *, uint8_t *, int, int)
{
    return cudaSuccess;
}
