// What the card says of itself: a modest one of compute capability 7.5.
#include "sim/card/runtime/properties.h"

#include <glib.h>

enum { SHARED_GRANULE_BYTES = 256 };
enum { CORE_KILOHERTZ = 1500000, MEMORY_KILOHERTZ = 5000000, REGISTERS = 65536 };

void properties_fill(const SimCardOptions *options, struct cudaDeviceProp *properties)
{
    memset(properties, 0, sizeof *properties); // the padding too, since the child gets all of it
    g_strlcpy(properties->name, SIM_DEVICE_NAME, sizeof properties->name);
    properties->totalGlobalMem = options->memory_bytes;
    properties->sharedMemPerBlock = CARD_SHARED_BYTES;
    properties->sharedMemPerBlockOptin = CARD_SHARED_OPT_IN_BYTES;
    properties->sharedMemPerMultiprocessor = CARD_SHARED_OPT_IN_BYTES;
    properties->totalConstMem = CARD_CONSTANT_BYTES;
    properties->regsPerBlock = properties->regsPerMultiprocessor = REGISTERS;
    properties->warpSize = SIM_WARP_LANES;
    properties->memPitch = INT32_MAX;
    properties->maxThreadsPerBlock = CARD_BLOCK_THREADS;
    properties->maxThreadsDim[0] = properties->maxThreadsDim[1] = CARD_BLOCK_THREADS;
    properties->maxThreadsDim[2] = CARD_BLOCK_DEPTH;
    properties->maxGridSize[0] = INT32_MAX;
    properties->maxGridSize[1] = properties->maxGridSize[2] = CARD_GRID_HEIGHT;
    properties->major = CARD_MAJOR;
    properties->minor = CARD_MINOR;
    properties->multiProcessorCount = (int)options->multiprocessors;
    properties->maxThreadsPerMultiProcessor = CARD_MULTIPROCESSOR_THREADS;
    properties->maxBlocksPerMultiProcessor = CARD_MULTIPROCESSOR_BLOCKS;
    properties->textureAlignment = CARD_PITCH_ALIGNMENT;
    properties->texturePitchAlignment = 32;
    properties->asyncEngineCount = 2;
    properties->memoryBusWidth = 256;
    properties->l2CacheSize = 4 << 20;
    properties->canMapHostMemory = properties->unifiedAddressing = 1;
    properties->concurrentKernels = properties->streamPrioritiesSupported = 1;
    properties->globalL1CacheSupported = properties->localL1CacheSupported = 1;
    properties->managedMemory = properties->concurrentManagedAccess = 1;
    properties->hostRegisterSupported = properties->canUseHostPointerForRegisteredMem = 1;
    properties->cooperativeLaunch = properties->memoryPoolsSupported = 1;
#if CUDART_VERSION < 13000
    properties->clockRate = CORE_KILOHERTZ;
    properties->memoryClockRate = MEMORY_KILOHERTZ;
    properties->deviceOverlap = 1;
#endif
}

bool properties_attribute(const SimCardOptions *options, int attribute, int *value)
{
    struct cudaDeviceProp ours;
    properties_fill(options, &ours);
    // The others are 0, which mostly means that the card lacks a feature.
    const int values[cudaDevAttrMax] = {
        [cudaDevAttrMaxThreadsPerBlock] = ours.maxThreadsPerBlock,
        [cudaDevAttrMaxBlockDimX] = ours.maxThreadsDim[0],
        [cudaDevAttrMaxBlockDimY] = ours.maxThreadsDim[1],
        [cudaDevAttrMaxBlockDimZ] = ours.maxThreadsDim[2],
        [cudaDevAttrMaxGridDimX] = ours.maxGridSize[0],
        [cudaDevAttrMaxGridDimY] = ours.maxGridSize[1],
        [cudaDevAttrMaxGridDimZ] = ours.maxGridSize[2],
        [cudaDevAttrMaxSharedMemoryPerBlock] = (int)ours.sharedMemPerBlock,
        [cudaDevAttrMaxSharedMemoryPerBlockOptin] = (int)ours.sharedMemPerBlockOptin,
        [cudaDevAttrMaxSharedMemoryPerMultiprocessor] = (int)ours.sharedMemPerMultiprocessor,
        [cudaDevAttrTotalConstantMemory] = (int)ours.totalConstMem,
        [cudaDevAttrWarpSize] = ours.warpSize,
        [cudaDevAttrMaxPitch] = (int)ours.memPitch,
        [cudaDevAttrMaxRegistersPerBlock] = ours.regsPerBlock,
        [cudaDevAttrMaxRegistersPerMultiprocessor] = ours.regsPerMultiprocessor,
        [cudaDevAttrClockRate] = CORE_KILOHERTZ,
        [cudaDevAttrMemoryClockRate] = MEMORY_KILOHERTZ,
        [cudaDevAttrGlobalMemoryBusWidth] = ours.memoryBusWidth,
        [cudaDevAttrL2CacheSize] = ours.l2CacheSize,
        [cudaDevAttrTextureAlignment] = (int)ours.textureAlignment,
        [cudaDevAttrTexturePitchAlignment] = (int)ours.texturePitchAlignment,
        [cudaDevAttrMultiProcessorCount] = ours.multiProcessorCount,
        [cudaDevAttrMaxThreadsPerMultiProcessor] = ours.maxThreadsPerMultiProcessor,
        [cudaDevAttrMaxBlocksPerMultiprocessor] = ours.maxBlocksPerMultiProcessor,
        [cudaDevAttrComputeCapabilityMajor] = ours.major,
        [cudaDevAttrComputeCapabilityMinor] = ours.minor,
        [cudaDevAttrGpuOverlap] = 1,
        [cudaDevAttrAsyncEngineCount] = ours.asyncEngineCount,
        [cudaDevAttrCanMapHostMemory] = ours.canMapHostMemory,
        [cudaDevAttrUnifiedAddressing] = ours.unifiedAddressing,
        [cudaDevAttrConcurrentKernels] = ours.concurrentKernels,
        [cudaDevAttrStreamPrioritiesSupported] = ours.streamPrioritiesSupported,
        [cudaDevAttrGlobalL1CacheSupported] = ours.globalL1CacheSupported,
        [cudaDevAttrLocalL1CacheSupported] = ours.localL1CacheSupported,
        [cudaDevAttrManagedMemory] = ours.managedMemory,
        [cudaDevAttrConcurrentManagedAccess] = ours.concurrentManagedAccess,
        [cudaDevAttrHostRegisterSupported] = ours.hostRegisterSupported,
        [cudaDevAttrCanUseHostPointerForRegisteredMem] = ours.canUseHostPointerForRegisteredMem,
        [cudaDevAttrCooperativeLaunch] = ours.cooperativeLaunch,
        [cudaDevAttrMemoryPoolsSupported] = ours.memoryPoolsSupported,
        [cudaDevAttrSingleToDoublePrecisionPerfRatio] = 32,
    };
    if (attribute <= 0 || attribute >= cudaDevAttrMax)
        return false;
    *value = values[attribute];
    return true;
}

uint32_t most_threads(const PtxKernel *kernel)
{
    return kernel->max_threads ? MIN(kernel->max_threads, (uint32_t)CARD_BLOCK_THREADS)
                               : CARD_BLOCK_THREADS;
}

uint32_t blocks_per_multiprocessor(const PtxKernel *kernel, uint64_t threads,
                                   uint64_t dynamic_shared_bytes)
{
    if (threads > most_threads(kernel) || dynamic_shared_bytes > CARD_SHARED_OPT_IN_BYTES)
        return 0;
    const uint64_t warps = (threads + SIM_WARP_LANES - 1) / SIM_WARP_LANES;
    const uint64_t granules =
        (kernel->static_shared_bytes + dynamic_shared_bytes + SHARED_GRANULE_BYTES - 1) /
        SHARED_GRANULE_BYTES;
    const uint64_t by_threads = CARD_MULTIPROCESSOR_THREADS / SIM_WARP_LANES / MAX(warps, 1U);
    const uint64_t by_shared = CARD_SHARED_OPT_IN_BYTES / SHARED_GRANULE_BYTES / MAX(granules, 1U);
    return (uint32_t)MIN(MIN(by_threads, by_shared), (uint64_t)CARD_MULTIPROCESSOR_BLOCKS);
}
