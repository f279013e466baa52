// cuBLAS's handles and common products, worked out on the host. Only whole programs get them.
//
// Not every toolkit has cuBLAS's header, so its types and values are restated here.
#pragma once

#include <cuda_runtime_api.h>
#include <library_types.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    BLAS_SUCCESS = 0,
    BLAS_NOT_INITIALIZED = 1,
    BLAS_ALLOC_FAILED = 3,
    BLAS_INVALID_VALUE = 7,
    BLAS_MAPPING_ERROR = 11,
    BLAS_EXECUTION_FAILED = 13,
    BLAS_NOT_SUPPORTED = 15,
} BlasStatus;

typedef enum { BLAS_PLAIN, BLAS_TRANSPOSED, BLAS_CONJUGATED } BlasOperation;

typedef struct {
    cudaStream_t stream;
    int math_mode;
    int scalars_are_on_device;
} BlasHandle;

// On the device, column by column.
typedef struct {
    const void *first;
    cudaDataType type;
    int rows, columns;
    int leading;        // elements from one column to the next
    long long stride;   // from one matrix of a batch to the next
    bool is_transposed; // when it is used
} BlasMatrix;

// c = alpha a b + beta c, for each of a batch.
typedef struct {
    BlasMatrix a, b, c;
    const void *alpha, *beta;
    cudaDataType scalar_type;
    int count;
} BlasProduct;

BlasStatus workbook_blas_multiply(const BlasHandle *handle, const BlasProduct *product);
