// Chapter 12's driver: darkens an image's mid-tones with the polynomial as a tone curve. On a real
// card it then times the link, with events, to show what pinning and overlap are worth.
// Run it with IN OUT, or with no arguments for a test card.
#include "cuda_check.h"
#include "picture.h"
#include "stopwatch.h"
#include "streams.h"
#include "timing.h"

#include <stdlib.h>

enum { SLAB = 1 << 25 }; // the floats that are pinned at one time, in each direction

typedef struct {
    float *in;
    float *out;
    float *d_work;
    size_t count;
} Arrays;

static bool arrays_create(Arrays *arrays, size_t count)
{
    const size_t bytes = count * sizeof(float);
    arrays->count = count;
    if (!CUDA_OK(cudaMallocHost((void **)&arrays->in, bytes)))
        return false;
    if (!CUDA_OK(cudaMallocHost((void **)&arrays->out, bytes)))
        return false;
    return CUDA_OK(cudaMalloc((void **)&arrays->d_work, bytes));
}

// The polynomial takes 0 to 1 and 1 to 6, so a fifth of its rise keeps black and white in place.
static bool apply_curve(Picture *picture, const Arrays *arrays)
{
    const size_t levels = picture_bytes(picture);
    for (size_t first = 0; first < levels; first += arrays->count) {
        uint8_t *slab = picture->pixels + first;
        const size_t count = levels - first < arrays->count ? levels - first : arrays->count;
        for (size_t i = 0; i < count; i++)
            arrays->in[i] = (float)slab[i] / UINT8_MAX;
        if (!CUDA_OK(stream_polynomial(arrays->in, arrays->out, arrays->d_work, count)))
            return false;
        for (size_t i = 0; i < count; i++)
            slab[i] = picture_level((arrays->out[i] - 1) / 5 * UINT8_MAX);
    }
    return true;
}

// Events are stamped by the device as the stream reaches them, so the host's delays do not count.
static bool time_copy(void *to, const void *from, size_t bytes, float *ms)
{
    cudaEvent_t start = NULL;
    cudaEvent_t stop = NULL;
    bool ok = false;
    if (!CUDA_OK(cudaEventCreate(&start)))
        goto done;
    if (!CUDA_OK(cudaEventCreate(&stop)))
        goto done;
    if (!CUDA_OK(cudaMemcpy(to, from, bytes, cudaMemcpyDefault))) // to warm up
        goto done;

    if (!CUDA_OK(cudaEventRecord(start, 0)))
        goto done;
    if (!CUDA_OK(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, 0)))
        goto done;
    if (!CUDA_OK(cudaEventRecord(stop, 0)))
        goto done;
    if (!CUDA_OK(cudaEventSynchronize(stop)))
        goto done;
    ok = CUDA_OK(cudaEventElapsedTime(ms, start, stop));
done:
    if (start)
        cudaEventDestroy(start);
    if (stop)
        cudaEventDestroy(stop);
    return ok;
}

static bool show_round_trip(const char *name, void *host, const Arrays *arrays)
{
    const size_t bytes = arrays->count * sizeof(float);
    float in_ms = 0;
    float out_ms = 0;
    if (!time_copy(arrays->d_work, host, bytes, &in_ms))
        return false;
    if (!time_copy(host, arrays->d_work, bytes, &out_ms))
        return false;
    printf("  %-28s %8.2f ms (%.2f in, %.2f out)\n", name, in_ms + out_ms, in_ms, out_ms);
    return true;
}

static bool show_overlap(const Arrays *arrays)
{
    float *pageable = calloc(arrays->count, sizeof *pageable);
    if (!pageable) {
        fputs("Out of memory.\n", stderr);
        return false;
    }
    printf("%zu floats, there and back:\n", arrays->count);
    const bool shown = show_round_trip("two copies, pageable", pageable, arrays);
    free(pageable);
    if (!shown)
        return false;
    if (!show_round_trip("two copies, pinned", arrays->in, arrays))
        return false;

    Stopwatch watch = {0};
    while (stopwatch_next(&watch))
        watch.status = stream_polynomial(arrays->in, arrays->out, arrays->d_work, arrays->count);
    double ms = 0;
    if (!CUDA_OK(stopwatch_read(&watch, &ms)))
        return false;
    printf("  %-28s %8.2f ms\n", "stream_polynomial", ms);
    return true;
}

int main(int argc, char **argv)
{
    Picture picture;
    if (!picture_from_arguments(&picture, argc, argv))
        return EXIT_FAILURE;

    const bool timed = !gpu_is_simulated();
    const size_t levels = picture_bytes(&picture);
    Arrays arrays = {0};
    bool ok = false;
    if (!CUDA_OK(print_device()))
        goto done;
    if (!arrays_create(&arrays, timed || levels > SLAB ? SLAB : levels))
        goto done;
    if (!apply_curve(&picture, &arrays))
        goto done;
    if (!picture_to_arguments(&picture, argc, argv))
        goto done;
    ok = timed ? show_overlap(&arrays) : true;
done:
    cudaFreeHost(arrays.in);
    cudaFreeHost(arrays.out);
    cudaFree(arrays.d_work);
    picture_destroy(&picture);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
