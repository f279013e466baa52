#include "vector_double.h"

#define CUDA_CALL(expr)                                                                            \
    {                                                                                              \
        cudaError_t code = (expr);                                                                 \
        if (code != cudaSuccess)                                                                   \
            return code;                                                                           \
    }

__global__ void DoubleIt(const int *pIn, int *pOut, size_t nItems)
{
    size_t nIndex = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (nIndex < nItems)
        pOut[nIndex] = 2 * pIn[nIndex];
}

cudaError_t vector_double(const int *d_in, int *d_out, size_t n)
{
    DoubleIt<<<n / 256 + 1, 256>>>(d_in, d_out, n);
    return cudaGetLastError();
}

cudaError_t vector_double_host(const int *in, int *out, size_t n)
{
    if (n == 0)
        return cudaSuccess;
    int *pDevIn, *pDevOut;
    size_t nBytes = n * sizeof(int);
    CUDA_CALL(cudaMalloc((void **)&pDevIn, nBytes));
    CUDA_CALL(cudaMalloc((void **)&pDevOut, nBytes));
    CUDA_CALL(cudaMemcpy(pDevIn, in, nBytes, cudaMemcpyHostToDevice));
    CUDA_CALL(vector_double(pDevIn, pDevOut, n));
    CUDA_CALL(cudaMemcpy(out, pDevOut, nBytes, cudaMemcpyDeviceToHost));
    CUDA_CALL(cudaFree(pDevIn));
    return cudaSuccess;
}
