// Enough of the CUDA runtime for the grader's child, in ordinary memory and with a clock that only
// moves when it is told to.
#include "fixture/chapters/90_fixture/fixture.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

static long long clock_ns;

cudaError_t cudaImitateWork(double milliseconds)
{
    clock_ns += (long long)(milliseconds * 1e6);
    return cudaSuccess;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's are reserved
int clock_gettime(clockid_t clock, struct timespec *now)
{
    (void)clock;
    *now = (struct timespec){clock_ns / 1000000000, clock_ns % 1000000000};
    return 0;
}

cudaError_t cudaMalloc(void **devPtr, size_t size)
{
    *devPtr = malloc(size);
    return *devPtr != NULL ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t cudaFree(void *devPtr)
{
    free(devPtr);
    return cudaSuccess;
}

cudaError_t cudaMallocHost(void **ptr, size_t size)
{
    return cudaMalloc(ptr, size);
}

cudaError_t cudaFreeHost(void *ptr)
{
    return cudaFree(ptr);
}

cudaError_t cudaHostRegister(void *ptr, size_t size, unsigned int flags)
{
    (void)ptr, (void)size, (void)flags;
    return cudaErrorNotSupported;
}

cudaError_t cudaMemcpy(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind)
{
    (void)kind;
    memcpy(dst, src, count);
    return cudaImitateWork(500);
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    (void)stream;
    return cudaMemcpy(dst, src, count, kind);
}

cudaError_t cudaMemset(void *devPtr, int value, size_t count)
{
    memset(devPtr, value, count);
    return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize(void)
{
    return cudaSuccess;
}

cudaError_t cudaGetLastError(void)
{
    return cudaSuccess;
}

const char *cudaGetErrorName(cudaError_t error)
{
    return error == cudaErrorNoKernelImageForDevice ? "cudaErrorNoKernelImageForDevice" : "another";
}
