// Chapter 2: turn a colour image to gray.
// Check: ./workbook grade 02    Stuck: ./workbook hint 02
#include "grayscale.h"

__global__ void convert_pixels(const uint8_t *bgr, uint8_t *gray, int width, int height)
{
    // TODO 1: find this thread's pixel, if it has one, and weigh its three colours into one level.
}

cudaError_t grayscale(const uint8_t *d_bgr, uint8_t *d_gray, int width, int height)
{
    // TODO 2: launch enough blocks to cover the image; return the launch status.
    return cudaErrorNotYetImplemented;
}
