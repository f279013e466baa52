// Chapter 9's driver: draws the histogram of an image's levels, and spreads them evenly to bring
// out its contrast. Run it with IN OUT, or with no arguments for a test card.
#include "cuda_check.h"
#include "histogram.h"
#include "picture.h"
#include "stopwatch.h"
#include "timing.h"

#include <stdlib.h>

// A slab is well within the contract's limit, which the three colours of an image may pass.
enum { SLAB = 1 << 26, BARS = 16, BAR_LENGTH = 50 };

typedef struct {
    uint8_t *d_bytes;
    unsigned int *d_bins;
    size_t count; // of the bytes in use
} Arrays;

static bool count_levels(const Picture *picture, Arrays *arrays, size_t *counts)
{
    const size_t bytes = picture_bytes(picture);
    size_t counted = 0;
    for (size_t first = 0; first < bytes; first += SLAB) {
        unsigned int bins[HISTOGRAM_BINS];
        const uint8_t *slab = picture->pixels + first;
        arrays->count = bytes - first < SLAB ? bytes - first : SLAB;
        if (!CUDA_OK(cudaMemcpy(arrays->d_bytes, slab, arrays->count, cudaMemcpyHostToDevice)))
            return false;
        if (!CUDA_OK(histogram(arrays->d_bytes, arrays->d_bins, arrays->count)))
            return false;
        if (!CUDA_OK(cudaDeviceSynchronize()))
            return false;
        if (!CUDA_OK(cudaMemcpy(bins, arrays->d_bins, sizeof bins, cudaMemcpyDeviceToHost)))
            return false;
        for (int level = 0; level < HISTOGRAM_BINS; level++) {
            counts[level] += bins[level];
            counted += bins[level];
        }
    }
    if (counted != bytes)
        fprintf(stderr, "The bins add up to %zu, but there are %zu bytes.\n", counted, bytes);
    return counted == bytes;
}

static void print_bars(const size_t *counts)
{
    enum { LEVELS_PER_BAR = HISTOGRAM_BINS / BARS };
    size_t bars[BARS] = {0};
    size_t longest = 1;
    for (int level = 0; level < HISTOGRAM_BINS; level++) {
        size_t *bar = &bars[level / LEVELS_PER_BAR];
        *bar += counts[level];
        longest = *bar > longest ? *bar : longest;
    }
    for (int b = 0; b < BARS; b++) {
        printf("  %3d..%3d %10zu ", b * LEVELS_PER_BAR, (b + 1) * LEVELS_PER_BAR - 1, bars[b]);
        for (size_t i = 0; i < bars[b] * BAR_LENGTH / longest; i++)
            putchar('#');
        putchar('\n');
    }
}

// Each level moves to its rank among all the bytes. That running total is chapter 10's subject.
static void equalise(Picture *picture, const size_t *counts)
{
    const size_t bytes = picture_bytes(picture);
    uint8_t new_levels[HISTOGRAM_BINS];
    size_t darker = 0;
    for (int level = 0; level < HISTOGRAM_BINS; level++) {
        const double rank = (double)darker + (double)counts[level] / 2;
        new_levels[level] = (uint8_t)(rank / (double)bytes * UINT8_MAX);
        darker += counts[level];
    }
    for (size_t i = 0; i < bytes; i++)
        picture->pixels[i] = new_levels[picture->pixels[i]];
}

static bool show_bandwidth(const char *name, const Arrays *arrays)
{
    Stopwatch watch = {0};
    while (stopwatch_next(&watch))
        watch.status = histogram(arrays->d_bytes, arrays->d_bins, SLAB);
    return CUDA_OK(stopwatch_print_bandwidth(&watch, name, SLAB));
}

// The same number of bytes twice: any difference in time is contention.
static bool show_contention(const Arrays *arrays)
{
    // Doubling what is there repeats the image, or its last slab, to fill a whole one.
    uint8_t *d_bytes = arrays->d_bytes;
    for (size_t filled = arrays->count; filled < SLAB; filled *= 2) {
        const size_t more = SLAB - filled < filled ? SLAB - filled : filled;
        if (!CUDA_OK(cudaMemcpy(d_bytes + filled, d_bytes, more, cudaMemcpyDeviceToDevice)))
            return false;
    }
    printf("%d bytes that are already on the device:\n", SLAB);
    if (!show_bandwidth("this image, repeated", arrays))
        return false;
    if (!CUDA_OK(cudaMemset(d_bytes, 0, SLAB)))
        return false;
    return show_bandwidth("all one value", arrays);
}

int main(int argc, char **argv)
{
    Picture picture;
    if (!picture_from_arguments(&picture, argc, argv))
        return EXIT_FAILURE;

    const bool timed = !gpu_is_simulated();
    Arrays arrays = {0};
    size_t counts[HISTOGRAM_BINS] = {0};
    bool ok = false;
    if (!CUDA_OK(print_device()))
        goto done;
    if (!CUDA_OK(cudaMalloc((void **)&arrays.d_bytes, timed ? SLAB : picture_bytes(&picture))))
        goto done;
    if (!CUDA_OK(cudaMalloc((void **)&arrays.d_bins, HISTOGRAM_BINS * sizeof(unsigned int))))
        goto done;
    if (!count_levels(&picture, &arrays, counts))
        goto done;
    print_bars(counts);
    equalise(&picture, counts);
    if (!picture_to_arguments(&picture, argc, argv))
        goto done;
    ok = timed ? show_contention(&arrays) : true;
done:
    cudaFree(arrays.d_bytes);
    cudaFree(arrays.d_bins);
    picture_destroy(&picture);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
