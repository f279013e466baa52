// Chapter 8's driver: finds an image's mean colour, and removes its colour cast by making that mean
// gray. Run it with IN OUT, or with no arguments for a test card.
#include "cuda_check.h"
#include "picture.h"
#include "reduction.h"
#include "timing.h"

#include <stdlib.h>

// The contract forbids overflow, so a large image is added in slabs whose sums fit an int.
enum { SLAB = 1 << 22, TIMED_COUNT = 1 << 26 };

typedef struct {
    void *d_levels;
    void *d_sum;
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
        if (!CUDA_OK(cudaMemcpy(arrays->d_levels, levels, bytes, cudaMemcpyHostToDevice)) ||
            !CUDA_OK(reduce_sum(arrays->d_levels, arrays->d_sum, count)) ||
            !CUDA_OK(cudaDeviceSynchronize()) ||
            !CUDA_OK(cudaMemcpy(&sum, arrays->d_sum, sizeof sum, cudaMemcpyDeviceToHost)))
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

static cudaError_t sum_timed_array(void *context)
{
    const Arrays *arrays = context;
    return reduce_sum(arrays->d_levels, arrays->d_sum, TIMED_COUNT);
}

static bool show_bandwidth(Arrays *arrays)
{
    const size_t bytes = TIMED_COUNT * sizeof(int);
    printf("%d elements that are already on the device:\n", TIMED_COUNT);
    return CUDA_OK(cudaMemset(arrays->d_levels, 0, bytes)) &&
           CUDA_OK(print_bandwidth("reduce_sum", sum_timed_array, arrays, bytes));
}

int main(int argc, char **argv)
{
    Picture picture;
    if (!picture_from_arguments(&picture, argc, argv))
        return EXIT_FAILURE;

    const bool timed = !gpu_is_simulated();
    const size_t capacity = timed ? TIMED_COUNT : SLAB;
    Arrays arrays = {0};
    const bool ok =
        CUDA_OK(print_device()) && CUDA_OK(cudaMalloc(&arrays.d_levels, capacity * sizeof(int))) &&
        CUDA_OK(cudaMalloc(&arrays.d_sum, sizeof(int))) && balance(&picture, &arrays) &&
        picture_to_arguments(&picture, argc, argv) && (!timed || show_bandwidth(&arrays));
    cudaFree(arrays.d_levels);
    cudaFree(arrays.d_sum);
    picture_destroy(&picture);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
