// Fetches the matrices through the handle's stream, so that the card checks their bounds and their
// order with other work, and multiplies them in doubles.
#include "sim/standin/blas/blas.h"
#include "sim/standin/blas/elements.h"
#include "sim/standin/forward.h"

#include <stdlib.h>

typedef struct {
    const BlasHandle *handle;
    size_t m, n, k;
    double alpha, beta;
    double *a, *b, *c; // column by column, as they are used
    void *packed;      // room for the largest, as it is stored
} Work;

static size_t count_of(const BlasMatrix *matrix)
{
    return (size_t)matrix->rows * (size_t)matrix->columns;
}

static bool copy(const Work *work, const BlasMatrix *matrix, int index, enum cudaMemcpyKind kind)
{
    const size_t bytes = workbook_blas_element_bytes(matrix->type);
    char *device = (char *)matrix->first + index * matrix->stride * (long long)bytes;
    const size_t width = (size_t)matrix->rows * bytes, pitch = (size_t)matrix->leading * bytes;
    const size_t height = (size_t)matrix->columns;
    cudaStream_t stream = work->handle->stream;
    const cudaError_t status =
        kind == cudaMemcpyDeviceToHost
            ? cudaMemcpy2DAsync(work->packed, width, device, pitch, width, height, kind, stream)
            : cudaMemcpy2DAsync(device, pitch, work->packed, width, width, height, kind, stream);
    return status == cudaSuccess;
}

static bool fetch(const Work *work, const BlasMatrix *matrix, int index, double *values)
{
    if (!copy(work, matrix, index, cudaMemcpyDeviceToHost))
        return false;
    const size_t rows = (size_t)matrix->rows, columns = (size_t)matrix->columns;
    for (size_t column = 0; column < columns; column++)
        for (size_t row = 0; row < rows; row++)
            values[matrix->is_transposed ? row * columns + column : column * rows + row] =
                workbook_blas_read(work->packed, column * rows + row, matrix->type);
    return true;
}

static bool fetch_scalar(const BlasHandle *handle, const void *from, cudaDataType type,
                         double *value)
{
    double room = 0;
    if (handle->scalars_are_on_device &&
        cudaMemcpyAsync(&room, from, workbook_blas_element_bytes(type), cudaMemcpyDeviceToHost,
                        handle->stream) != cudaSuccess)
        return false;
    *value = workbook_blas_read(handle->scalars_are_on_device ? &room : from, 0, type);
    return true;
}

// The analyser does not see that the matrices' sides agree.
static void add_product(const Work *work)
{
    for (size_t column = 0; column < work->n; column++) {
        double *restrict sums = work->c + column * work->m;
        for (size_t term = 0; term < work->k; term++) {
            const double *restrict terms = work->a + term * work->m;
            const double factor = work->alpha * work->b[column * work->k + term];
            for (size_t row = 0; row < work->m; row++)
                sums[row] += factor * terms[row]; // NOLINT(clang-analyzer-security.ArrayBound)
        }
    }
}

// What is multiplied by 0 is not read, and so may hold anything.
static bool multiply_one(const Work *work, const BlasProduct *product, int index)
{
    const size_t count = count_of(&product->c);
    if (work->beta != 0 && !fetch(work, &product->c, index, work->c))
        return false;
    for (size_t i = 0; i < count; i++)
        work->c[i] = work->beta != 0 ? work->beta * work->c[i] : 0;
    if (work->alpha != 0 && work->k > 0) {
        if (!fetch(work, &product->a, index, work->a) || !fetch(work, &product->b, index, work->b))
            return false;
        add_product(work);
    }
    for (size_t i = 0; i < count; i++)
        workbook_blas_write(work->packed, i, product->c.type, work->c[i]);
    return copy(work, &product->c, index, cudaMemcpyHostToDevice);
}

static bool is_valid(const BlasMatrix *matrix)
{
    return matrix->rows >= 0 && matrix->columns >= 0 && matrix->leading >= matrix->rows &&
           matrix->leading >= 1;
}

static bool is_served(const BlasProduct *product)
{
    return workbook_blas_element_bytes(product->a.type) &&
           workbook_blas_element_bytes(product->b.type) &&
           workbook_blas_element_bytes(product->c.type) &&
           workbook_blas_element_bytes(product->scalar_type);
}

// cuBLAS takes bytes four at a time.
static bool is_aligned(const BlasMatrix *matrix)
{
    return matrix->type != CUDA_R_8I ||
           (matrix->leading % 4 == 0 && (uintptr_t)matrix->first % 4 == 0);
}

BlasStatus workbook_blas_multiply(const BlasHandle *handle, const BlasProduct *product)
{
    const BlasMatrix *a = &product->a, *b = &product->b, *c = &product->c;
    if (handle == NULL)
        return BLAS_NOT_INITIALIZED;
    if (!is_valid(a) || !is_valid(b) || !is_valid(c) || product->count < 0 ||
        product->alpha == NULL || product->beta == NULL)
        return BLAS_INVALID_VALUE;
    if (!is_served(product)) {
        workbook_standin_missing("cublasGemmEx for this type", true);
        return BLAS_NOT_SUPPORTED;
    }
    if (!is_aligned(a) || !is_aligned(b))
        return BLAS_NOT_SUPPORTED;
    if (count_of(c) == 0)
        return BLAS_SUCCESS;
    Work work = {.handle = handle,
                 .m = (size_t)c->rows,
                 .n = (size_t)c->columns,
                 .k = (size_t)(a->is_transposed ? a->rows : a->columns)};
    const size_t all = count_of(a) + count_of(b) + count_of(c);
    work.a = calloc(all, 2 * sizeof(double));
    if (work.a == NULL)
        return BLAS_ALLOC_FAILED;
    work.b = work.a + count_of(a);
    work.c = work.b + count_of(b);
    work.packed = work.a + all;

    bool is_done = fetch_scalar(handle, product->alpha, product->scalar_type, &work.alpha) &&
                   fetch_scalar(handle, product->beta, product->scalar_type, &work.beta);
    for (int i = 0; is_done && i < product->count; i++)
        is_done = multiply_one(&work, product, i);
    free(work.a);
    return is_done ? BLAS_SUCCESS : BLAS_EXECUTION_FAILED;
}
