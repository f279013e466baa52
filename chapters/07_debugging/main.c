// Chapter 7's driver: turns an image into a line drawing, and says where its ink is thickest.
// Run it with IN OUT, or with no arguments for a test card.
#include "cuda_check.h"
#include "debugging.h"
#include "picture.h"
#include "timing.h"

#include <stdlib.h>

typedef struct {
    uint8_t *d_image;
    uint8_t *d_edges;
    int *d_counts; // one for each row or column
} Arrays;

// The wait after each step makes a kernel's fault show at that step, and not at a later one.
static bool draw(Picture *drawing, const Arrays *arrays)
{
    const size_t bytes = picture_bytes(drawing);
    const int width = drawing->width;
    const int height = drawing->height;
    if (!CUDA_OK(cudaMemcpy(arrays->d_image, drawing->pixels, bytes, cudaMemcpyHostToDevice)))
        return false;
    if (!CUDA_OK(find_edges(arrays->d_image, arrays->d_edges, width, height)))
        return false;
    if (!CUDA_OK(cudaDeviceSynchronize()))
        return false;
    if (!CUDA_OK(thicken_lines(arrays->d_edges, arrays->d_image, width, height)))
        return false;
    if (!CUDA_OK(cudaDeviceSynchronize()))
        return false;
    return CUDA_OK(cudaMemcpy(drawing->pixels, arrays->d_image, bytes, cudaMemcpyDeviceToHost));
}

static bool print_largest(const char *line, const char *unit, const int *d_counts, int length)
{
    static int counts[PICTURE_MAX_SIDE];
    const size_t bytes = (size_t)length * sizeof *counts;
    if (!CUDA_OK(cudaMemcpy(counts, d_counts, bytes, cudaMemcpyDeviceToHost)))
        return false;

    int largest = 0;
    for (int i = 1; i < length; i++)
        if (counts[i] > counts[largest])
            largest = i;
    printf("%s %d has the most %s: %d.\n", line, largest, unit, counts[largest]);
    return true;
}

static bool measure(const Arrays *arrays, int width, int height)
{
    if (!CUDA_OK(count_strokes(arrays->d_image, arrays->d_counts, width, height)))
        return false;
    if (!print_largest("Row", "strokes", arrays->d_counts, height))
        return false;
    if (!CUDA_OK(count_ink(arrays->d_image, arrays->d_counts, width, height)))
        return false;
    return print_largest("Column", "ink", arrays->d_counts, width);
}

static bool sketch(const Picture *photo, Picture *drawing)
{
    // Green carries most of what the eye sees as brightness.
    const size_t area = picture_area(photo);
    for (size_t i = 0; i < area; i++)
        drawing->pixels[i] = photo->pixels[i * PICTURE_BGR + 1];

    const int longer_side = photo->width > photo->height ? photo->width : photo->height;
    Arrays arrays = {0};
    bool ok = false;
    if (!CUDA_OK(cudaMalloc((void **)&arrays.d_image, area)))
        goto done;
    if (!CUDA_OK(cudaMalloc((void **)&arrays.d_edges, area)))
        goto done;
    if (!CUDA_OK(cudaMalloc((void **)&arrays.d_counts, (size_t)longer_side * sizeof(int))))
        goto done;
    if (!draw(drawing, &arrays))
        goto done;
    ok = measure(&arrays, photo->width, photo->height);
done:
    cudaFree(arrays.d_image);
    cudaFree(arrays.d_edges);
    cudaFree(arrays.d_counts);
    return ok;
}

int main(int argc, char **argv)
{
    Picture photo;
    if (!picture_from_arguments(&photo, argc, argv))
        return EXIT_FAILURE;

    Picture drawing = {0};
    bool ok = false;
    if (!CUDA_OK(print_device()))
        goto done;
    if (!picture_create(&drawing, photo.width, photo.height, PICTURE_GRAY))
        goto done;
    if (!sketch(&photo, &drawing))
        goto done;
    ok = picture_to_arguments(&drawing, argc, argv);
done:
    picture_destroy(&photo);
    picture_destroy(&drawing);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
