// Chapter 5's driver: blurs an image, and on a real card compares the bandwidth with a copy's.
// Run it with IN OUT, or with no arguments for a test card.
#include "planes.h"
#include "separable_filter.h"

#include <math.h>
#include <stdlib.h>

enum { RADIUS = 8, TAP_COUNT = 2 * RADIUS + 1 };

// A bell curve that has all but died away at the radius. Its weights add up to 1, which keeps the
// image as bright as it was.
static void make_gaussian(float taps[TAP_COUNT])
{
    const float sigma = (float)RADIUS / 2.5f;
    float total = 0.0f;
    for (int k = 0; k < TAP_COUNT; k++) {
        const float distance = (float)(k - RADIUS) / sigma;
        taps[k] = expf(-0.5f * distance * distance);
        total += taps[k];
    }
    for (int k = 0; k < TAP_COUNT; k++)
        taps[k] /= total;
}

static cudaError_t blur(const Planes *planes)
{
    float taps[TAP_COUNT];
    make_gaussian(taps);
    return separable_filter(planes->d_in, planes->d_out, planes->d_scratch, planes->width,
                            planes->height, taps, RADIUS);
}

int main(int argc, char **argv)
{
    const PlaneDriver driver = {.name = "separable_filter", .work = blur};
    return planes_run(&driver, argc, argv) ? EXIT_SUCCESS : EXIT_FAILURE;
}
