// What the card says of itself, from its model.
#include "sim/card/runtime/properties.h"

#include <glib.h>

void properties_fill(const SimCardOptions *options, struct cudaDeviceProp *properties)
{
    const CardModel *model = options->model;
    memset(properties, 0, sizeof *properties); // the padding too, since the child gets all of it
    g_strlcpy(properties->name, SIM_DEVICE_NAME, sizeof properties->name);
    properties->totalGlobalMem = options->memory_bytes;
    properties->sharedMemPerBlock = CARD_SHARED_BYTES;
    properties->sharedMemPerBlockOptin = card_block_shared_bytes(model);
    properties->sharedMemPerMultiprocessor = model->shared_bytes;
    properties->reservedSharedMemPerBlock = model->reserved_shared_bytes;
    properties->totalConstMem = CARD_CONSTANT_BYTES;
    properties->regsPerBlock = properties->regsPerMultiprocessor = CARD_REGISTERS;
    properties->warpSize = SIM_WARP_LANES;
    properties->memPitch = INT32_MAX;
    properties->maxThreadsPerBlock = CARD_BLOCK_THREADS;
    properties->maxThreadsDim[0] = properties->maxThreadsDim[1] = CARD_BLOCK_THREADS;
    properties->maxThreadsDim[2] = CARD_BLOCK_DEPTH;
    properties->maxGridSize[0] = INT32_MAX;
    properties->maxGridSize[1] = properties->maxGridSize[2] = CARD_GRID_HEIGHT;
    properties->major = (int)architecture_number(model->architecture) / 10;
    properties->minor = (int)architecture_number(model->architecture) % 10;
    properties->multiProcessorCount = (int)options->multiprocessors;
    properties->maxThreadsPerMultiProcessor = (int)model->resident_threads;
    properties->maxBlocksPerMultiProcessor = (int)model->resident_blocks;
    properties->textureAlignment = CARD_PITCH_ALIGNMENT;
    properties->texturePitchAlignment = 32;
    properties->asyncEngineCount = (int)model->copy_engines;
    properties->memoryBusWidth = (int)model->bus_bits;
    properties->l2CacheSize = (int)model->l2_bytes;
    properties->canMapHostMemory = properties->unifiedAddressing = 1;
    properties->concurrentKernels = properties->streamPrioritiesSupported = 1;
    properties->globalL1CacheSupported = properties->localL1CacheSupported = 1;
    properties->managedMemory = properties->concurrentManagedAccess = 1;
    properties->hostRegisterSupported = properties->canUseHostPointerForRegisteredMem = 1;
    properties->cooperativeLaunch = properties->memoryPoolsSupported = 1;
    properties->clusterLaunch = model->cluster_blocks > 0;
#if CUDART_VERSION < 13000
    properties->clockRate = (int)model->core_kilohertz;
    properties->memoryClockRate = (int)model->memory_kilohertz;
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
        [cudaDevAttrReservedSharedMemoryPerBlock] = (int)ours.reservedSharedMemPerBlock,
        [cudaDevAttrTotalConstantMemory] = (int)ours.totalConstMem,
        [cudaDevAttrWarpSize] = ours.warpSize,
        [cudaDevAttrMaxPitch] = (int)ours.memPitch,
        [cudaDevAttrMaxRegistersPerBlock] = ours.regsPerBlock,
        [cudaDevAttrMaxRegistersPerMultiprocessor] = ours.regsPerMultiprocessor,
        [cudaDevAttrClockRate] = (int)options->model->core_kilohertz,
        [cudaDevAttrMemoryClockRate] = (int)options->model->memory_kilohertz,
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
        [cudaDevAttrClusterLaunch] = ours.clusterLaunch,
        [cudaDevAttrMemoryPoolsSupported] = ours.memoryPoolsSupported,
        [cudaDevAttrSingleToDoublePrecisionPerfRatio] = (int)options->model->floats_per_double,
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
