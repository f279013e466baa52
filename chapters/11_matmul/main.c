// Chapter 11's driver: makes a thumbnail by two matrix products, one to average rows and one to
// average columns. On a real card it then measures a large product's rate of arithmetic.
// Run it with IN OUT, or with no arguments for a test card.
#include "cuda_check.h"
#include "matmul.h"
#include "picture.h"
#include "timing.h"

#include <stdlib.h>

enum { THUMBNAIL_SIDE = 128, TIMED_SIDE = 2048 };

// C = A B, on the device.
typedef struct {
    int m, n, k;
    void *d_a, *d_b, *d_c;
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
    *product = (Product){.m = m, .n = n, .k = k};
    return CUDA_OK(cudaMalloc(&product->d_a, bytes(m, k))) &&
           CUDA_OK(cudaMalloc(&product->d_b, bytes(k, n))) &&
           CUDA_OK(cudaMalloc(&product->d_c, bytes(m, n)));
}

static void product_destroy(Product *product)
{
    cudaFree(product->d_a);
    cudaFree(product->d_b);
    cudaFree(product->d_c);
}

static cudaError_t product_run(void *context)
{
    const Product *p = context;
    return matmul(p->d_a, p->d_b, p->d_c, p->m, p->n, p->k);
}

// The same for matrices on the host, where `c` may be one of the inputs.
static bool multiply(const float *a, const float *b, float *c, int m, int n, int k)
{
    Product product;
    const bool ok = product_create(&product, m, n, k) &&
                    CUDA_OK(cudaMemcpy(product.d_a, a, bytes(m, k), cudaMemcpyHostToDevice)) &&
                    CUDA_OK(cudaMemcpy(product.d_b, b, bytes(k, n), cudaMemcpyHostToDevice)) &&
                    CUDA_OK(product_run(&product)) && CUDA_OK(cudaDeviceSynchronize()) &&
                    CUDA_OK(cudaMemcpy(c, product.d_c, bytes(m, n), cudaMemcpyDeviceToHost));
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
    bool ok = left && right && levels;
    if (!ok)
        fputs("Out of memory.\n", stderr);

    for (size_t channel = 0; ok && channel < PICTURE_BGR; channel++) {
        for (size_t i = 0; i < area(in->height, in->width); i++)
            levels[i] = in->pixels[i * PICTURE_BGR + channel];
        ok = multiply(left, levels, levels, out->height, in->width, in->height) &&
             multiply(levels, right, levels, out->height, out->width, in->width);
        for (size_t i = 0; ok && i < area(out->height, out->width); i++)
            out->pixels[i * PICTURE_BGR + channel] = picture_level(levels[i]);
    }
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
    const size_t matrix_bytes = bytes(TIMED_SIDE, TIMED_SIDE);
    Product product;
    double ms = 0;
    const bool ok = product_create(&product, TIMED_SIDE, TIMED_SIDE, TIMED_SIDE) &&
                    CUDA_OK(cudaMemset(product.d_a, 0, matrix_bytes)) &&
                    CUDA_OK(cudaMemset(product.d_b, 0, matrix_bytes)) &&
                    CUDA_OK(time_on_gpu(product_run, &product, &ms));
    product_destroy(&product);
    if (ok)
        printf("A product with sides of %d takes %.3f ms: %.2f TFLOP/s.\n", TIMED_SIDE, ms,
               2.0 * product.m * product.n * product.k / ms / 1e9);
    return ok;
}

int main(int argc, char **argv)
{
    Picture picture;
    Picture thumbnail = {0};
    const bool ok = picture_from_arguments(&picture, argc, argv) && CUDA_OK(print_device()) &&
                    create_thumbnail(&thumbnail, &picture) && shrink(&picture, &thumbnail) &&
                    picture_to_arguments(&thumbnail, argc, argv) &&
                    (gpu_is_simulated() || show_rate());
    picture_destroy(&picture);
    picture_destroy(&thumbnail);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
