// Chapter 4 by NVIDIA's library: cublasSgeam, which computes C = alpha * op(A) + beta * op(B).
#include "transpose_coalesced.h"

#include <cublas_v2.h>

cudaError_t transpose_coalesced(const float *d_in, float *d_out, int width, int height)
{
    if (width == 0 || height == 0)
        return cudaSuccess;

    static cublasHandle_t handle; // slow to make, so it is kept
    if (handle == NULL && cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS)
        return cudaErrorInitializationError;

    // cuBLAS stores by columns, so to it the output is height x width. With beta 0, B is not read.
    const float alpha = 1.0f;
    const float beta = 0.0f;
    const cublasStatus_t status =
        cublasSgeam(handle, CUBLAS_OP_T, CUBLAS_OP_N, height, width, &alpha, d_in, width, &beta,
                    d_out, height, d_out, height);
    return status == CUBLAS_STATUS_SUCCESS ? cudaSuccess : cudaErrorUnknown;
}
