// Moves a picture's colours to the device as float matrices, has them worked on, and moves them
// back.
#include "planes.h"

#include "cuda_check.h"
#include "picture.h"
#include "stopwatch.h"
#include "timing.h"

#include <stdlib.h>

enum { TIMED_WIDTH = 8192, TIMED_HEIGHT = 4096 };

static size_t plane_bytes(const Planes *planes)
{
    return (size_t)planes->width * (size_t)planes->height * sizeof(float);
}

static bool planes_create(Planes *planes, int width, int height)
{
    *planes = (Planes){.width = width, .height = height};
    const size_t bytes = plane_bytes(planes);
    if (!CUDA_OK(cudaMalloc((void **)&planes->d_in, bytes)))
        return false;
    if (!CUDA_OK(cudaMalloc((void **)&planes->d_out, bytes)))
        return false;
    return CUDA_OK(cudaMalloc((void **)&planes->d_scratch, bytes));
}

static void planes_destroy(Planes *planes)
{
    cudaFree(planes->d_in);
    cudaFree(planes->d_out);
    cudaFree(planes->d_scratch);
}

static bool apply(PlaneWork *work, const Picture *in, Picture *out)
{
    const size_t area = picture_area(in);
    const size_t channels = (size_t)in->channels;
    const size_t bytes = area * sizeof(float);
    float *levels = malloc(bytes);
    if (!levels) {
        fputs("Out of memory.\n", stderr);
        return false;
    }

    Planes planes;
    bool ok = false;
    if (!planes_create(&planes, in->width, in->height))
        goto done;
    for (size_t channel = 0; channel < channels; channel++) {
        for (size_t i = 0; i < area; i++)
            levels[i] = in->pixels[i * channels + channel];
        if (!CUDA_OK(cudaMemcpy(planes.d_in, levels, bytes, cudaMemcpyHostToDevice)))
            goto done;
        if (!CUDA_OK(work(&planes)))
            goto done;
        if (!CUDA_OK(cudaDeviceSynchronize()))
            goto done;
        if (!CUDA_OK(cudaMemcpy(levels, planes.d_out, bytes, cudaMemcpyDeviceToHost)))
            goto done;
        for (size_t i = 0; i < area; i++)
            out->pixels[i * channels + channel] = picture_level(levels[i]);
    }
    ok = true;
done:
    planes_destroy(&planes);
    free(levels);
    return ok;
}

static bool show_bandwidth(PlaneWork *work, const char *name)
{
    printf("A %d x %d matrix of floats that is already on the device:\n", TIMED_WIDTH,
           TIMED_HEIGHT);
    Planes planes;
    bool ok = false;
    if (!planes_create(&planes, TIMED_WIDTH, TIMED_HEIGHT))
        goto done;
    if (!CUDA_OK(cudaMemset(planes.d_in, 1, plane_bytes(&planes))))
        goto done;

    Stopwatch watch = {0};
    while (stopwatch_next(&watch))
        watch.status = work(&planes);
    ok = CUDA_OK(stopwatch_print_bandwidth(&watch, name, 2 * plane_bytes(&planes)));
done:
    planes_destroy(&planes);
    return ok;
}

bool planes_run(const PlaneDriver *driver, int argc, char **argv)
{
    Picture in;
    if (!picture_from_arguments(&in, argc, argv))
        return false;
    const int out_width = driver->swaps_sides ? in.height : in.width;
    const int out_height = driver->swaps_sides ? in.width : in.height;

    Picture out;
    bool ok = false;
    if (!picture_create(&out, out_width, out_height, in.channels))
        goto done;
    if (!CUDA_OK(print_device()))
        goto done;
    if (!apply(driver->work, &in, &out))
        goto done;
    if (!picture_to_arguments(&out, argc, argv))
        goto done;
    ok = gpu_is_simulated() ? true : show_bandwidth(driver->work, driver->name);
done:
    picture_destroy(&in);
    picture_destroy(&out);
    return ok;
}
