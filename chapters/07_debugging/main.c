// Chapter 7's driver: turns an image into a line drawing, and says where its ink is thickest.
// Run it with IN OUT, or with no arguments for a test card.
#include "cuda_check.h"
#include "debugging.h"
#include "picture.h"
#include "timing.h"

#include <stdlib.h>

typedef struct {
    void *d_image;
    void *d_edges;
    void *d_counts; // one for each row or column
} Arrays;

// The wait after each step makes a kernel's fault show at that step, and not at a later one.
static bool draw(Picture *drawing, const Arrays *arrays)
{
    const size_t bytes = picture_bytes(drawing);
    const int width = drawing->width;
    const int height = drawing->height;
    return CUDA_OK(cudaMemcpy(arrays->d_image, drawing->pixels, bytes, cudaMemcpyHostToDevice)) &&
           CUDA_OK(find_edges(arrays->d_image, arrays->d_edges, width, height)) &&
           CUDA_OK(cudaDeviceSynchronize()) &&
           CUDA_OK(thicken_lines(arrays->d_edges, arrays->d_image, width, height)) &&
           CUDA_OK(cudaDeviceSynchronize()) &&
           CUDA_OK(cudaMemcpy(drawing->pixels, arrays->d_image, bytes, cudaMemcpyDeviceToHost));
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
    return CUDA_OK(count_strokes(arrays->d_image, arrays->d_counts, width, height)) &&
           print_largest("Row", "strokes", arrays->d_counts, height) &&
           CUDA_OK(count_ink(arrays->d_image, arrays->d_counts, width, height)) &&
           print_largest("Column", "ink", arrays->d_counts, width);
}

static bool sketch(const Picture *photo, Picture *drawing)
{
    // Green carries most of what the eye sees as brightness.
    const size_t area = picture_area(photo);
    for (size_t i = 0; i < area; i++)
        drawing->pixels[i] = photo->pixels[i * PICTURE_BGR + 1];

    const int longer_side = photo->width > photo->height ? photo->width : photo->height;
    Arrays arrays = {0};
    const bool ok = CUDA_OK(cudaMalloc(&arrays.d_image, area)) &&
                    CUDA_OK(cudaMalloc(&arrays.d_edges, area)) &&
                    CUDA_OK(cudaMalloc(&arrays.d_counts, (size_t)longer_side * sizeof(int))) &&
                    draw(drawing, &arrays) && measure(&arrays, photo->width, photo->height);
    cudaFree(arrays.d_image);
    cudaFree(arrays.d_edges);
    cudaFree(arrays.d_counts);
    return ok;
}

int main(int argc, char **argv)
{
    Picture photo;
    Picture drawing = {0};
    const bool ok = picture_from_arguments(&photo, argc, argv) && CUDA_OK(print_device()) &&
                    picture_create(&drawing, photo.width, photo.height, PICTURE_GRAY) &&
                    sketch(&photo, &drawing) && picture_to_arguments(&drawing, argc, argv);
    picture_destroy(&photo);
    picture_destroy(&drawing);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
