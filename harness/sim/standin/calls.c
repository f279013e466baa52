// The runtime's functions that use no default stream. Parameters have the toolkit's names.
#include "sim/standin/forward.h"

#include "sim/standin/error_names.h"

// Their header comes in a package of its own, which not every toolkit has.
cudaError_t cudaProfilerStart(void);
cudaError_t cudaProfilerStop(void);

const char *cudaGetErrorName(cudaError_t error)
{
    return workbook_error_text(error)->name;
}

const char *cudaGetErrorString(cudaError_t error)
{
    return workbook_error_text(error)->description;
}

cudaError_t cudaGetLastError(void)
{
    return FORWARD(0);
}

cudaError_t cudaPeekAtLastError(void)
{
    return FORWARD(0);
}

cudaError_t cudaMalloc(void **devPtr, size_t size)
{
    return FORWARD(WORD(devPtr), WORD(size));
}

cudaError_t cudaMallocHost(void **ptr, size_t size)
{
    return FORWARD(WORD(ptr), WORD(size));
}

cudaError_t cudaHostAlloc(void **pHost, size_t size, unsigned flags)
{
    return FORWARD(WORD(pHost), WORD(size), WORD(flags));
}

cudaError_t cudaMallocManaged(void **devPtr, size_t size, unsigned flags)
{
    return FORWARD(WORD(devPtr), WORD(size), WORD(flags));
}

cudaError_t cudaMallocPitch(void **devPtr, size_t *pitch, size_t width, size_t height)
{
    return FORWARD(WORD(devPtr), WORD(pitch), WORD(width), WORD(height));
}

cudaError_t cudaMalloc3D(struct cudaPitchedPtr *pitchedDevPtr, struct cudaExtent extent)
{
    return FORWARD(WORD(pitchedDevPtr), WORD(extent.width), WORD(extent.height),
                   WORD(extent.depth));
}

cudaError_t cudaFree(void *devPtr)
{
    return FORWARD(WORD(devPtr));
}

cudaError_t cudaFreeHost(void *ptr)
{
    return FORWARD(WORD(ptr));
}

cudaError_t cudaHostRegister(void *ptr, size_t size, unsigned flags)
{
    return FORWARD(WORD(ptr), WORD(size), WORD(flags));
}

cudaError_t cudaHostUnregister(void *ptr)
{
    return FORWARD(WORD(ptr));
}

cudaError_t cudaHostGetDevicePointer(void **pDevice, void *pHost, unsigned flags)
{
    return FORWARD(WORD(pDevice), WORD(pHost), WORD(flags));
}

cudaError_t cudaHostGetFlags(unsigned *pFlags, void *pHost)
{
    return FORWARD(WORD(pFlags), WORD(pHost));
}

cudaError_t cudaMemGetInfo(size_t *free, size_t *total)
{
    return FORWARD(WORD(free), WORD(total));
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *ptr)
{
    return FORWARD(WORD(attributes), WORD(ptr));
}

#if CUDART_VERSION >= 13000

cudaError_t cudaMemAdvise(const void *devPtr, size_t count, enum cudaMemoryAdvise advice,
                          struct cudaMemLocation location)
{
    return FORWARD(WORD(devPtr), WORD(count), WORD(advice), WORD(location.id));
}

#else

cudaError_t cudaMemAdvise(const void *devPtr, size_t count, enum cudaMemoryAdvise advice,
                          int device)
{
    return FORWARD(WORD(devPtr), WORD(count), WORD(advice), WORD(device));
}

#endif

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *memPool, int device)
{
    return FORWARD(WORD(memPool), WORD(device));
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *memPool, int device)
{
    return FORWARD(WORD(memPool), WORD(device));
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t memPool, enum cudaMemPoolAttr attr, void *value)
{
    return FORWARD(WORD(memPool), WORD(attr), WORD(value));
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t memPool, size_t minBytesToKeep)
{
    return FORWARD(WORD(memPool), WORD(minBytesToKeep));
}

cudaError_t cudaGetSymbolAddress(void **devPtr, const void *symbol)
{
    return FORWARD(WORD(devPtr), WORD(symbol));
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol)
{
    return FORWARD(WORD(size), WORD(symbol));
}

cudaError_t cudaStreamCreate(cudaStream_t *pStream)
{
    return FORWARD(WORD(pStream));
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *pStream, unsigned flags)
{
    return FORWARD(WORD(pStream), WORD(flags));
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *pStream, unsigned flags, int priority)
{
    return FORWARD(WORD(pStream), WORD(flags), WORD(priority));
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    return FORWARD(WORD(stream));
}

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    return FORWARD(WORD(event));
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    return FORWARD(WORD(event), WORD(flags));
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    return FORWARD(WORD(event));
}

cudaError_t cudaEventQuery(cudaEvent_t event)
{
    return FORWARD(WORD(event));
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    return FORWARD(WORD(event));
}

cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end)
{
    return FORWARD(WORD(ms), WORD(start), WORD(end));
}

cudaError_t cudaDeviceSynchronize(void)
{
    return FORWARD(0);
}

cudaError_t cudaDeviceReset(void)
{
    return FORWARD(0);
}

cudaError_t cudaGetDeviceCount(int *count)
{
    return FORWARD(WORD(count));
}

cudaError_t cudaGetDevice(int *device)
{
    return FORWARD(WORD(device));
}

cudaError_t cudaSetDevice(int device)
{
    return FORWARD(WORD(device));
}

cudaError_t cudaSetDeviceFlags(unsigned flags)
{
    return FORWARD(WORD(flags));
}

cudaError_t cudaGetDeviceFlags(unsigned *flags)
{
    return FORWARD(WORD(flags));
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *prop, int device)
{
    return FORWARD(WORD(prop), WORD(device));
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attr, int device)
{
    return FORWARD(WORD(value), WORD(attr), WORD(device));
}

cudaError_t cudaDeviceCanAccessPeer(int *canAccessPeer, int device, int peerDevice)
{
    return FORWARD(WORD(canAccessPeer), WORD(device), WORD(peerDevice));
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *leastPriority, int *greatestPriority)
{
    return FORWARD(WORD(leastPriority), WORD(greatestPriority));
}

cudaError_t cudaDeviceGetLimit(size_t *pValue, enum cudaLimit limit)
{
    return FORWARD(WORD(pValue), WORD(limit));
}

cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value)
{
    return FORWARD(WORD(limit), WORD(value));
}

cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache cacheConfig)
{
    return FORWARD(WORD(cacheConfig));
}

cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *pCacheConfig)
{
    return FORWARD(WORD(pCacheConfig));
}

cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig config)
{
    return FORWARD(WORD(config));
}

cudaError_t cudaDriverGetVersion(int *driverVersion)
{
    return FORWARD(WORD(driverVersion));
}

cudaError_t cudaRuntimeGetVersion(int *runtimeVersion)
{
    return FORWARD(WORD(runtimeVersion));
}

cudaError_t cudaProfilerStart(void)
{
    return FORWARD(0);
}

cudaError_t cudaProfilerStop(void)
{
    return FORWARD(0);
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attr, const void *func)
{
    return FORWARD(WORD(attr), WORD(func));
}

cudaError_t cudaFuncSetAttribute(const void *func, enum cudaFuncAttribute attr, int value)
{
    return FORWARD(WORD(func), WORD(attr), WORD(value));
}

cudaError_t cudaFuncSetCacheConfig(const void *func, enum cudaFuncCache cacheConfig)
{
    return FORWARD(WORD(func), WORD(cacheConfig));
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, const void *func,
                                                          int blockSize, size_t dynamicSMemSize)
{
    return FORWARD(WORD(numBlocks), WORD(func), WORD(blockSize), WORD(dynamicSMemSize));
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *numBlocks, const void *func,
                                                                   int blockSize,
                                                                   size_t dynamicSMemSize,
                                                                   unsigned flags)
{
    return FORWARD(WORD(numBlocks), WORD(func), WORD(blockSize), WORD(dynamicSMemSize),
                   WORD(flags));
}

cudaError_t cudaChooseDevice(int *device, const struct cudaDeviceProp *prop)
{
    return FORWARD(WORD(device), WORD(prop));
}

cudaError_t cudaDeviceEnablePeerAccess(int peerDevice, unsigned flags)
{
    return FORWARD(WORD(peerDevice), WORD(flags));
}

cudaError_t cudaDeviceDisablePeerAccess(int peerDevice)
{
    return FORWARD(WORD(peerDevice));
}

cudaError_t cudaMemcpyPeer(void *dst, int dstDevice, const void *src, int srcDevice, size_t count)
{
    return FORWARD(WORD(dst), WORD(dstDevice), WORD(src), WORD(srcDevice), WORD(count));
}

cudaError_t cudaMemcpyPeerAsync(void *dst, int dstDevice, const void *src, int srcDevice,
                                size_t count, cudaStream_t stream)
{
    return FORWARD(WORD(dst), WORD(dstDevice), WORD(src), WORD(srcDevice), WORD(count),
                   WORD(stream));
}

#if CUDART_VERSION < 13000
cudaError_t cudaThreadSynchronize(void)
{
    return FORWARD(0);
}
#endif
