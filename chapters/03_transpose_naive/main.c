// Chapter 3's driver: transposes an image, and on a real card compares the bandwidth with a copy's.
// Run it with IN OUT, or with no arguments for a test card.
#include "planes.h"
#include "transpose_naive.h"

#include <stdlib.h>

static cudaError_t transpose(const Planes *planes)
{
    return transpose_naive(planes->d_in, planes->d_out, planes->width, planes->height);
}

int main(int argc, char **argv)
{
    const PlaneDriver driver = {.name = "transpose_naive", .work = transpose, .swaps_sides = true};
    return planes_run(&driver, argc, argv) ? EXIT_SUCCESS : EXIT_FAILURE;
}
