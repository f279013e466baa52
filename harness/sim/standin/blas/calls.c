// cuBLAS's functions, under the names that its header turns them into.
#include "sim/standin/blas/blas.h"
#include "sim/standin/forward.h"

#include <stdlib.h>

// Programs have the prototypes from that header.
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

BlasStatus cublasCreate_v2(BlasHandle **handle)
{
    *handle = calloc(1, sizeof **handle);
    return *handle != NULL ? BLAS_SUCCESS : BLAS_ALLOC_FAILED;
}

BlasStatus cublasDestroy_v2(BlasHandle *handle)
{
    const BlasStatus status = handle != NULL ? BLAS_SUCCESS : BLAS_NOT_INITIALIZED;
    free(handle);
    return status;
}

// NOLINTBEGIN(bugprone-macro-parentheses): these are parts of declarations
#define SETTING(name, type, field)                                                                 \
    BlasStatus cublasSet##name(BlasHandle *handle, type value)                                     \
    {                                                                                              \
        if (handle != NULL)                                                                        \
            handle->field = value;                                                                 \
        return handle != NULL ? BLAS_SUCCESS : BLAS_NOT_INITIALIZED;                               \
    }                                                                                              \
    BlasStatus cublasGet##name(const BlasHandle *handle, type *value)                              \
    {                                                                                              \
        if (handle != NULL)                                                                        \
            *value = handle->field;                                                                \
        return handle != NULL ? BLAS_SUCCESS : BLAS_NOT_INITIALIZED;                               \
    }
// NOLINTEND(bugprone-macro-parentheses)

SETTING(Stream_v2, cudaStream_t, stream)
SETTING(MathMode, int, math_mode)
SETTING(PointerMode_v2, int, scalars_are_on_device)

BlasStatus cublasSetWorkspace_v2(const BlasHandle *handle, const void *workspace, size_t bytes)
{
    (void)workspace;
    (void)bytes;
    return handle != NULL ? BLAS_SUCCESS : BLAS_NOT_INITIALIZED;
}

const char *cublasGetStatusName(BlasStatus status)
{
    static const char *const names[] = {
        [BLAS_SUCCESS] = "CUBLAS_STATUS_SUCCESS",
        [BLAS_NOT_INITIALIZED] = "CUBLAS_STATUS_NOT_INITIALIZED",
        [BLAS_ALLOC_FAILED] = "CUBLAS_STATUS_ALLOC_FAILED",
        [BLAS_INVALID_VALUE] = "CUBLAS_STATUS_INVALID_VALUE",
        [BLAS_MAPPING_ERROR] = "CUBLAS_STATUS_MAPPING_ERROR",
        [BLAS_EXECUTION_FAILED] = "CUBLAS_STATUS_EXECUTION_FAILED",
        [BLAS_NOT_SUPPORTED] = "CUBLAS_STATUS_NOT_SUPPORTED",
    };
    return status <= BLAS_NOT_SUPPORTED && names[status] != NULL ? names[status] : "unknown";
}

const char *cublasGetStatusString(BlasStatus status)
{
    return cublasGetStatusName(status);
}

static BlasStatus copy_matrix(int rows, int columns, int bytes, const void *from, int from_leading,
                              void *to, int to_leading, enum cudaMemcpyKind kind)
{
    if (rows < 0 || columns < 0 || bytes <= 0 || from_leading <= 0 || to_leading <= 0)
        return BLAS_INVALID_VALUE;
    const size_t size = (size_t)bytes;
    const cudaError_t status =
        cudaMemcpy2D(to, (size_t)to_leading * size, from, (size_t)from_leading * size,
                     (size_t)rows * size, (size_t)columns, kind);
    return status == cudaSuccess ? BLAS_SUCCESS : BLAS_MAPPING_ERROR;
}

BlasStatus cublasSetMatrix(int rows, int columns, int bytes, const void *a, int lda, void *b,
                           int ldb)
{
    return copy_matrix(rows, columns, bytes, a, lda, b, ldb, cudaMemcpyHostToDevice);
}

BlasStatus cublasGetMatrix(int rows, int columns, int bytes, const void *a, int lda, void *b,
                           int ldb)
{
    return copy_matrix(rows, columns, bytes, a, lda, b, ldb, cudaMemcpyDeviceToHost);
}

BlasStatus cublasSetVector(int n, int bytes, const void *x, int incx, void *y, int incy)
{
    return incx == 1 && incy == 1 && n > 0 ? cublasSetMatrix(n, 1, bytes, x, n, y, n)
                                           : cublasSetMatrix(1, n, bytes, x, incx, y, incy);
}

BlasStatus cublasGetVector(int n, int bytes, const void *x, int incx, void *y, int incy)
{
    return incx == 1 && incy == 1 && n > 0 ? cublasGetMatrix(n, 1, bytes, x, n, y, n)
                                           : cublasGetMatrix(1, n, bytes, x, incx, y, incy);
}

// The sides are those that it has once `operation` is applied.
static BlasMatrix operand(const void *first, cudaDataType type, BlasOperation operation, int rows,
                          int columns, int leading, long long stride)
{
    const bool turns = operation != BLAS_PLAIN;
    return (BlasMatrix){first,  type, turns ? columns : rows, turns ? rows : columns, leading,
                        stride, turns};
}

// A cublasComputeType_t names the type of alpha and beta. Each has a pedantic twin, one higher.
enum { COMPUTE_16F = 64, COMPUTE_32F = 68, COMPUTE_64F = 70, COMPUTE_32I = 72 };

static cudaDataType scalar_type_of(int compute_type)
{
    switch (compute_type & ~1) {
    case COMPUTE_16F:
        return CUDA_R_16F;
    case COMPUTE_64F:
        return CUDA_R_64F;
    case COMPUTE_32I:
        return CUDA_R_32I;
    default:
        return CUDA_R_32F;
    }
}

BlasStatus cublasGemmStridedBatchedEx(const BlasHandle *handle, BlasOperation transa,
                                      BlasOperation transb, int m, int n, int k, const void *alpha,
                                      const void *a, cudaDataType a_type, int lda,
                                      long long a_stride, const void *b, cudaDataType b_type,
                                      int ldb, long long b_stride, const void *beta, void *c,
                                      cudaDataType c_type, int ldc, long long c_stride, int count,
                                      int compute_type, int algorithm)
{
    (void)algorithm;
    const BlasProduct product = {operand(a, a_type, transa, m, k, lda, a_stride),
                                 operand(b, b_type, transb, k, n, ldb, b_stride),
                                 operand(c, c_type, BLAS_PLAIN, m, n, ldc, c_stride),
                                 alpha,
                                 beta,
                                 scalar_type_of(compute_type),
                                 count};
    return workbook_blas_multiply(handle, &product);
}

BlasStatus cublasGemmEx(const BlasHandle *handle, BlasOperation transa, BlasOperation transb, int m,
                        int n, int k, const void *alpha, const void *a, cudaDataType a_type,
                        int lda, const void *b, cudaDataType b_type, int ldb, const void *beta,
                        void *c, cudaDataType c_type, int ldc, int compute_type, int algorithm)
{
    return cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, alpha, a, a_type, lda, 0, b,
                                      b_type, ldb, 0, beta, c, c_type, ldc, 0, 1, compute_type,
                                      algorithm);
}

BlasStatus cublasSgemmEx(const BlasHandle *handle, BlasOperation transa, BlasOperation transb,
                         int m, int n, int k, const void *alpha, const void *a, cudaDataType a_type,
                         int lda, const void *b, cudaDataType b_type, int ldb, const void *beta,
                         void *c, cudaDataType c_type, int ldc)
{
    return cublasGemmEx(handle, transa, transb, m, n, k, alpha, a, a_type, lda, b, b_type, ldb,
                        beta, c, c_type, ldc, COMPUTE_32F, 0);
}

#define PRODUCTS(name, batch_name, type, compute_type)                                             \
    BlasStatus batch_name(const BlasHandle *handle, BlasOperation transa, BlasOperation transb,    \
                          int m, int n, int k, const void *alpha, const void *a, int lda,          \
                          long long a_stride, const void *b, int ldb, long long b_stride,          \
                          const void *beta, void *c, int ldc, long long c_stride, int count)       \
    {                                                                                              \
        return cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, alpha, a, type, lda,    \
                                          a_stride, b, type, ldb, b_stride, beta, c, type, ldc,    \
                                          c_stride, count, compute_type, 0);                       \
    }                                                                                              \
    BlasStatus name(const BlasHandle *handle, BlasOperation transa, BlasOperation transb, int m,   \
                    int n, int k, const void *alpha, const void *a, int lda, const void *b,        \
                    int ldb, const void *beta, void *c, int ldc)                                   \
    {                                                                                              \
        return batch_name(handle, transa, transb, m, n, k, alpha, a, lda, 0, b, ldb, 0, beta, c,   \
                          ldc, 0, 1);                                                              \
    }

PRODUCTS(cublasHgemm, cublasHgemmStridedBatched, CUDA_R_16F, COMPUTE_16F)
PRODUCTS(cublasSgemm_v2, cublasSgemmStridedBatched, CUDA_R_32F, COMPUTE_32F)
PRODUCTS(cublasDgemm_v2, cublasDgemmStridedBatched, CUDA_R_64F, COMPUTE_64F)

// The vectors are rows whose elements lie `inc` apart, so this is the product turned round.
BlasStatus cublasSgemv_v2(const BlasHandle *handle, BlasOperation trans, int m, int n,
                          const float *alpha, const float *a, int lda, const float *x, int incx,
                          const float *beta, float *y, int incy)
{
    if (incx < 0 || incy < 0)
        workbook_standin_missing("cublasSgemv with a negative step", true);
    if (handle != NULL && (m == 0 || n == 0))
        return BLAS_SUCCESS;
    const bool is_plain = trans == BLAS_PLAIN;
    return cublasSgemm_v2(handle, BLAS_PLAIN, is_plain ? BLAS_TRANSPOSED : BLAS_PLAIN, 1,
                          is_plain ? m : n, is_plain ? n : m, alpha, x, incx, a, lda, beta, y,
                          incy);
}
