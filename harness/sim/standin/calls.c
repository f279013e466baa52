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

FORWARDED(cudaGetLastError(void), 0)
FORWARDED(cudaPeekAtLastError(void), 0)

FORWARDED(cudaMalloc(void **devPtr, size_t size), WORD(devPtr), WORD(size))
FORWARDED(cudaMallocHost(void **ptr, size_t size), WORD(ptr), WORD(size))
FORWARDED(cudaHostAlloc(void **pHost, size_t size, unsigned flags), WORD(pHost), WORD(size),
          WORD(flags))
FORWARDED(cudaMallocManaged(void **devPtr, size_t size, unsigned flags), WORD(devPtr), WORD(size),
          WORD(flags))
FORWARDED(cudaMallocPitch(void **devPtr, size_t *pitch, size_t width, size_t height), WORD(devPtr),
          WORD(pitch), WORD(width), WORD(height))
FORWARDED(cudaMalloc3D(struct cudaPitchedPtr *pitchedDevPtr, struct cudaExtent extent),
          WORD(pitchedDevPtr), WORD(extent.width), WORD(extent.height), WORD(extent.depth))
FORWARDED(cudaFree(void *devPtr), WORD(devPtr))
FORWARDED(cudaFreeHost(void *ptr), WORD(ptr))
FORWARDED(cudaHostRegister(void *ptr, size_t size, unsigned flags), WORD(ptr), WORD(size),
          WORD(flags))
FORWARDED(cudaHostUnregister(void *ptr), WORD(ptr))
FORWARDED(cudaHostGetDevicePointer(void **pDevice, void *pHost, unsigned flags), WORD(pDevice),
          WORD(pHost), WORD(flags))
FORWARDED(cudaHostGetFlags(unsigned *pFlags, void *pHost), WORD(pFlags), WORD(pHost))
FORWARDED(cudaMemGetInfo(size_t *free, size_t *total), WORD(free), WORD(total))
FORWARDED(cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *ptr),
          WORD(attributes), WORD(ptr))

#if CUDART_VERSION >= 13000
FORWARDED(cudaMemAdvise(const void *devPtr, size_t count, enum cudaMemoryAdvise advice,
                        struct cudaMemLocation location),
          WORD(devPtr), WORD(count), WORD(advice), WORD(location.id))
#else
FORWARDED(cudaMemAdvise(const void *devPtr, size_t count, enum cudaMemoryAdvise advice, int device),
          WORD(devPtr), WORD(count), WORD(advice), WORD(device))
#endif

FORWARDED(cudaDeviceGetDefaultMemPool(cudaMemPool_t *memPool, int device), WORD(memPool),
          WORD(device))
FORWARDED(cudaDeviceGetMemPool(cudaMemPool_t *memPool, int device), WORD(memPool), WORD(device))
FORWARDED(cudaMemPoolSetAttribute(cudaMemPool_t memPool, enum cudaMemPoolAttr attr, void *value),
          WORD(memPool), WORD(attr), WORD(value))
FORWARDED(cudaMemPoolTrimTo(cudaMemPool_t memPool, size_t minBytesToKeep), WORD(memPool),
          WORD(minBytesToKeep))

FORWARDED(cudaGetSymbolAddress(void **devPtr, const void *symbol), WORD(devPtr), WORD(symbol))
FORWARDED(cudaGetSymbolSize(size_t *size, const void *symbol), WORD(size), WORD(symbol))

FORWARDED(cudaStreamCreate(cudaStream_t *pStream), WORD(pStream))
FORWARDED(cudaStreamCreateWithFlags(cudaStream_t *pStream, unsigned flags), WORD(pStream),
          WORD(flags))
FORWARDED(cudaStreamCreateWithPriority(cudaStream_t *pStream, unsigned flags, int priority),
          WORD(pStream), WORD(flags), WORD(priority))
FORWARDED(cudaStreamDestroy(cudaStream_t stream), WORD(stream))
FORWARDED(cudaEventCreate(cudaEvent_t *event), WORD(event))
FORWARDED(cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags), WORD(event), WORD(flags))
FORWARDED(cudaEventDestroy(cudaEvent_t event), WORD(event))
FORWARDED(cudaEventQuery(cudaEvent_t event), WORD(event))
FORWARDED(cudaEventSynchronize(cudaEvent_t event), WORD(event))
FORWARDED(cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end), WORD(ms),
          WORD(start), WORD(end))

FORWARDED(cudaDeviceSynchronize(void), 0)
FORWARDED(cudaDeviceReset(void), 0)
FORWARDED(cudaGetDeviceCount(int *count), WORD(count))
FORWARDED(cudaGetDevice(int *device), WORD(device))
FORWARDED(cudaSetDevice(int device), WORD(device))
FORWARDED(cudaSetDeviceFlags(unsigned flags), WORD(flags))
FORWARDED(cudaGetDeviceFlags(unsigned *flags), WORD(flags))
FORWARDED(cudaGetDeviceProperties(struct cudaDeviceProp *prop, int device), WORD(prop),
          WORD(device))
FORWARDED(cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attr, int device), WORD(value),
          WORD(attr), WORD(device))
FORWARDED(cudaDeviceCanAccessPeer(int *canAccessPeer, int device, int peerDevice),
          WORD(canAccessPeer), WORD(device), WORD(peerDevice))
FORWARDED(cudaDeviceGetStreamPriorityRange(int *leastPriority, int *greatestPriority),
          WORD(leastPriority), WORD(greatestPriority))
FORWARDED(cudaDeviceGetLimit(size_t *pValue, enum cudaLimit limit), WORD(pValue), WORD(limit))
FORWARDED(cudaDeviceSetLimit(enum cudaLimit limit, size_t value), WORD(limit), WORD(value))
FORWARDED(cudaDeviceSetCacheConfig(enum cudaFuncCache cacheConfig), WORD(cacheConfig))
FORWARDED(cudaDeviceGetCacheConfig(enum cudaFuncCache *pCacheConfig), WORD(pCacheConfig))
FORWARDED(cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig config), WORD(config))
FORWARDED(cudaDriverGetVersion(int *driverVersion), WORD(driverVersion))
FORWARDED(cudaRuntimeGetVersion(int *runtimeVersion), WORD(runtimeVersion))
FORWARDED(cudaProfilerStart(void), 0)
FORWARDED(cudaProfilerStop(void), 0)

FORWARDED(cudaFuncGetAttributes(struct cudaFuncAttributes *attr, const void *func), WORD(attr),
          WORD(func))
FORWARDED(cudaFuncSetAttribute(const void *func, enum cudaFuncAttribute attr, int value),
          WORD(func), WORD(attr), WORD(value))
FORWARDED(cudaFuncSetCacheConfig(const void *func, enum cudaFuncCache cacheConfig), WORD(func),
          WORD(cacheConfig))
FORWARDED(cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, const void *func,
                                                        int blockSize, size_t dynamicSMemSize),
          WORD(numBlocks), WORD(func), WORD(blockSize), WORD(dynamicSMemSize))
FORWARDED(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *numBlocks, const void *func,
                                                                 int blockSize,
                                                                 size_t dynamicSMemSize,
                                                                 unsigned flags),
          WORD(numBlocks), WORD(func), WORD(blockSize), WORD(dynamicSMemSize), WORD(flags))

static uint64_t volume(dim3 sides)
{
    return (uint64_t)sides.x * sides.y * sides.z;
}

FORWARDED(cudaOccupancyMaxPotentialClusterSize(int *clusterSize, const void *func,
                                               const cudaLaunchConfig_t *launchConfig),
          WORD(clusterSize), WORD(func), WORD(launchConfig))
FORWARDED(cudaOccupancyMaxActiveClusters(int *numClusters, const void *func,
                                         const cudaLaunchConfig_t *launchConfig),
          WORD(numClusters), WORD(func), volume(launchConfig->blockDim),
          launchConfig->dynamicSmemBytes, volume(workbook_standin_cluster_of(launchConfig)))

FORWARDED(cudaChooseDevice(int *device, const struct cudaDeviceProp *prop), WORD(device),
          WORD(prop))
FORWARDED(cudaDeviceEnablePeerAccess(int peerDevice, unsigned flags), WORD(peerDevice), WORD(flags))
FORWARDED(cudaDeviceDisablePeerAccess(int peerDevice), WORD(peerDevice))
FORWARDED(cudaMemcpyPeer(void *dst, int dstDevice, const void *src, int srcDevice, size_t count),
          WORD(dst), WORD(dstDevice), WORD(src), WORD(srcDevice), WORD(count))
FORWARDED(cudaMemcpyPeerAsync(void *dst, int dstDevice, const void *src, int srcDevice,
                              size_t count, cudaStream_t stream),
          WORD(dst), WORD(dstDevice), WORD(src), WORD(srcDevice), WORD(count), WORD(stream))

#if CUDART_VERSION < 13000
FORWARDED(cudaThreadSynchronize(void), 0)
#endif
