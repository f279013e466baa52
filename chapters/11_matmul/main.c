// Chapter 11's driver: makes a thumbnail by two matrix products, one to average rows and one to
// average columns. On a real card it then measures a large product's rate of arithmetic.
// Run it with IN OUT, or with no arguments for a test card.
#include "cuda_check.h"
#include "matmul.h"
#include "picture.h"
#include "stopwatch.h"
#include "timing.h"

#include <stdlib.h>

enum { THUMBNAIL_SIDE = 128, TIMED_SIDE = 2048 };

// The matrices of C = A B, on the device.
typedef struct {
    float *d_a, *d_b, *d_c;
} Product;

static size_t area(int rows, int columns)
{
    return (size_t)rows * (size_t)columns;
}

static size_t bytes(int rows, int columns)
{
    return area(rows, columns) * sizeof(float);
}

static bool product_create(Product *product, int m, int n, int k)
{
    *product = (Product){0};
    if (!CUDA_OK(cudaMalloc((void **)&product->d_a, bytes(m, k))))
        return false;
    if (!CUDA_OK(cudaMalloc((void **)&product->d_b, bytes(k, n))))
        return false;
    return CUDA_OK(cudaMalloc((void **)&product->d_c, bytes(m, n)));
}

static void product_destroy(Product *product)
{
    cudaFree(product->d_a);
    cudaFree(product->d_b);
    cudaFree(product->d_c);
}

// C = A B for matrices on the host, where `c` may be one of the inputs.
static bool multiply(const float *a, const float *b, float *c, int m, int n, int k)
{
    Product product;
    bool ok = false;
    if (!product_create(&product, m, n, k))
        goto done;
    if (!CUDA_OK(cudaMemcpy(product.d_a, a, bytes(m, k), cudaMemcpyHostToDevice)))
        goto done;
    if (!CUDA_OK(cudaMemcpy(product.d_b, b, bytes(k, n), cudaMemcpyHostToDevice)))
        goto done;
    if (!CUDA_OK(matmul(product.d_a, product.d_b, product.d_c, m, n, k)))
        goto done;
    if (!CUDA_OK(cudaDeviceSynchronize()))
        goto done;
    ok = CUDA_OK(cudaMemcpy(c, product.d_c, bytes(m, n), cudaMemcpyDeviceToHost));
done:
    product_destroy(&product);
    return ok;
}

// The matrix that averages `many` lines into `few`: few x many, or if `transposed` many x few.
static float *averaging_matrix(int few, int many, bool transposed)
{
    float *weights = calloc(area(few, many), sizeof *weights);
    for (int i = 0; weights && i < few; i++) {
        const int first = i * many / few;
        const int end = (i + 1) * many / few;
        for (int j = first; j < end; j++)
            weights[transposed ? j * few + i : i * many + j] = 1.0f / (float)(end - first);
    }
    return weights;
}

static bool shrink(const Picture *in, Picture *out)
{
    float *left = averaging_matrix(out->height, in->height, false);
    float *right = averaging_matrix(out->width, in->width, true);
    float *levels = calloc(picture_area(in), sizeof *levels);
    bool ok = false;
    if (!left || !right || !levels) {
        fputs("Out of memory.\n", stderr);
        goto done;
    }
    for (size_t channel = 0; channel < PICTURE_BGR; channel++) {
        for (size_t i = 0; i < area(in->height, in->width); i++)
            levels[i] = in->pixels[i * PICTURE_BGR + channel];
        if (!multiply(left, levels, levels, out->height, in->width, in->height))
            goto done;
        if (!multiply(levels, right, levels, out->height, out->width, in->width))
            goto done;
        for (size_t i = 0; i < area(out->height, out->width); i++)
            out->pixels[i * PICTURE_BGR + channel] = picture_level(levels[i]);
    }
    ok = true;
done:
    free(left);
    free(right);
    free(levels);
    return ok;
}

static bool create_thumbnail(Picture *thumbnail, const Picture *picture)
{
    const int longer = picture->width > picture->height ? picture->width : picture->height;
    const int factor = longer / THUMBNAIL_SIDE + 2;
    const int width = (picture->width + factor - 1) / factor;
    const int height = (picture->height + factor - 1) / factor;
    printf("Shrinking %d x %d to %d x %d.\n", picture->width, picture->height, width, height);
    return picture_create(thumbnail, width, height, PICTURE_BGR);
}

static bool show_rate(void)
{
    const int side = TIMED_SIDE;
    Product product;
    bool ok = false;
    if (!product_create(&product, side, side, side))
        goto done;
    if (!CUDA_OK(cudaMemset(product.d_a, 0, bytes(side, side))))
        goto done;
    if (!CUDA_OK(cudaMemset(product.d_b, 0, bytes(side, side))))
        goto done;

    Stopwatch watch = {0};
    while (stopwatch_next(&watch))
        watch.status = matmul(product.d_a, product.d_b, product.d_c, side, side, side);
    double ms = 0;
    if (!CUDA_OK(stopwatch_read(&watch, &ms)))
        goto done;
    printf("A product with sides of %d takes %.3f ms: %.2f TFLOP/s.\n", side, ms,
           2.0 * side * side * side / ms / 1e9);
    ok = true;
done:
    product_destroy(&product);
    return ok;
}

int main(int argc, char **argv)
{
    Picture picture;
    if (!picture_from_arguments(&picture, argc, argv))
        return EXIT_FAILURE;

    Picture thumbnail = {0};
    bool ok = false;
    if (!CUDA_OK(print_device()))
        goto done;
    if (!create_thumbnail(&thumbnail, &picture))
        goto done;
    if (!shrink(&picture, &thumbnail))
        goto done;
    if (!picture_to_arguments(&thumbnail, argc, argv))
        goto done;
    ok = gpu_is_simulated() ? true : show_rate();
done:
    picture_destroy(&picture);
    picture_destroy(&thumbnail);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
