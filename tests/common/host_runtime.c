// The runtime functions that common/ calls, over host memory.
#include "host_runtime.h"

#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

HostRuntime host_runtime = {.device_name = "A card"};

cudaError_t cudaGetDevice(int *device)
{
    *device = 0;
    return host_runtime.device_name ? cudaSuccess : cudaErrorNoDevice;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *prop, int device)
{
    (void)device;
    snprintf(prop->name, sizeof prop->name, "%s", host_runtime.device_name);
    return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize(void)
{
    host_runtime.synchronisations++;
    return cudaSuccess;
}

cudaError_t cudaMalloc(void **devPtr, size_t size)
{
    *devPtr = malloc(size);
    host_runtime.live_allocations += *devPtr != NULL;
    return *devPtr ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t cudaFree(void *devPtr)
{
    host_runtime.live_allocations -= devPtr != NULL;
    free(devPtr);
    return cudaSuccess;
}

cudaError_t cudaMemset(void *devPtr, int value, size_t count)
{
    memset(devPtr, value, count);
    return cudaSuccess;
}

cudaError_t cudaMemcpy(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind)
{
    (void)kind;
    memcpy(dst, src, count);
    return cudaSuccess;
}

const char *cudaGetErrorName(cudaError_t error)
{
    return error == cudaSuccess ? "cudaSuccess" : "an error";
}

const char *cudaGetErrorString(cudaError_t error)
{
    return cudaGetErrorName(error);
}
