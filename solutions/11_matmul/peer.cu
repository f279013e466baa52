// Chapter 11 by NVIDIA's library: cublasSgemm, whose default is full fp32 arithmetic.
#include "matmul.h"

#include <cublas_v2.h>

cudaError_t matmul(const float *d_a, const float *d_b, float *d_c, int m, int n, int k)
{
    if (m == 0 || n == 0)
        return cudaSuccess;
    if (k == 0)
        return cudaMemsetAsync(d_c, 0, (size_t)m * n * sizeof *d_c);

    static cublasHandle_t handle; // slow to make, so it is kept
    if (handle == NULL && cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS)
        return cudaErrorInitializationError;

    // cuBLAS stores by columns, so it sees each matrix transposed, and C' = B' A'.
    const float alpha = 1.0f;
    const float beta = 0.0f;
    const cublasStatus_t status = cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &alpha,
                                              d_b, n, d_a, k, &beta, d_c, n);
    return status == CUBLAS_STATUS_SUCCESS ? cudaSuccess : cudaErrorUnknown;
}
