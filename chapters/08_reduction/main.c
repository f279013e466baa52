// Chapter 8's driver: finds an image's mean colour, and removes its colour cast by making that mean
// gray. Run it with IN OUT, or with no arguments for a test card.
#include "cuda_check.h"
#include "picture.h"
#include "reduction.h"
#include "stopwatch.h"
#include "timing.h"

#include <stdlib.h>

// The contract forbids overflow, so a large image is added in slabs whose sums fit an int.
enum { SLAB = 1 << 22, TIMED_COUNT = 1 << 26 };

typedef struct {
    int *d_levels;
    int *d_sum;
} Arrays;

static bool find_mean(const Picture *picture, size_t channel, const Arrays *arrays, double *mean)
{
    static int levels[SLAB];
    const size_t area = picture_area(picture);
    *mean = 0;
    for (size_t first = 0; first < area; first += SLAB) {
        const size_t count = area - first < SLAB ? area - first : SLAB;
        int expected = 0;
        for (size_t i = 0; i < count; i++) {
            levels[i] = picture->pixels[(first + i) * PICTURE_BGR + channel];
            expected += levels[i];
        }

        int sum = 0;
        const size_t bytes = count * sizeof *levels;
        if (!CUDA_OK(cudaMemcpy(arrays->d_levels, levels, bytes, cudaMemcpyHostToDevice)))
            return false;
        if (!CUDA_OK(reduce_sum(arrays->d_levels, arrays->d_sum, count)))
            return false;
        if (!CUDA_OK(cudaDeviceSynchronize()))
            return false;
        if (!CUDA_OK(cudaMemcpy(&sum, arrays->d_sum, sizeof sum, cudaMemcpyDeviceToHost)))
            return false;
        if (sum != expected) {
            fprintf(stderr, "The sum of %zu levels is %d, and should be %d.\n", count, sum,
                    expected);
            return false;
        }
        *mean += sum / (double)area;
    }
    return true;
}

static bool balance(Picture *picture, const Arrays *arrays)
{
    double means[PICTURE_BGR];
    for (size_t channel = 0; channel < PICTURE_BGR; channel++)
        if (!find_mean(picture, channel, arrays, &means[channel]))
            return false;
    printf("Mean levels: blue %.1f, green %.1f, red %.1f.\n", means[0], means[1], means[2]);

    const double gray = (means[0] + means[1] + means[2]) / 3;
    const size_t bytes = picture_bytes(picture);
    for (size_t i = 0; i < bytes; i++) {
        const double mean = means[i % PICTURE_BGR];
        if (mean > 0)
            picture->pixels[i] = picture_level((float)(picture->pixels[i] * gray / mean));
    }
    return true;
}

static bool show_bandwidth(const Arrays *arrays)
{
    const size_t bytes = TIMED_COUNT * sizeof(int);
    printf("%d elements that are already on the device:\n", TIMED_COUNT);
    if (!CUDA_OK(cudaMemset(arrays->d_levels, 0, bytes)))
        return false;
    Stopwatch watch = {0};
    while (stopwatch_next(&watch))
        watch.status = reduce_sum(arrays->d_levels, arrays->d_sum, TIMED_COUNT);
    return CUDA_OK(stopwatch_print_bandwidth(&watch, "reduce_sum", bytes));
}

int main(int argc, char **argv)
{
    Picture picture;
    if (!picture_from_arguments(&picture, argc, argv))
        return EXIT_FAILURE;

    const bool timed = !gpu_is_simulated();
    const size_t capacity = timed ? TIMED_COUNT : SLAB;
    Arrays arrays = {0};
    bool ok = false;
    if (!CUDA_OK(print_device()))
        goto done;
    if (!CUDA_OK(cudaMalloc((void **)&arrays.d_levels, capacity * sizeof(int))))
        goto done;
    if (!CUDA_OK(cudaMalloc((void **)&arrays.d_sum, sizeof(int))))
        goto done;
    if (!balance(&picture, &arrays))
        goto done;
    if (!picture_to_arguments(&picture, argc, argv))
        goto done;
    ok = timed ? show_bandwidth(&arrays) : true;
done:
    cudaFree(arrays.d_levels);
    cudaFree(arrays.d_sum);
    picture_destroy(&picture);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
