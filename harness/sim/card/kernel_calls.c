// The runtime's functions that describe and configure a kernel.
#include "sim/card/state.h"

// PTX has unlimited registers, so the count that a card would use is not known.
enum { ASSUMED_REGISTERS = 32, SHARED_GRANULE_BYTES = 256 };

uint32_t most_threads(const PtxKernel *kernel)
{
    return kernel->max_threads ? MIN(kernel->max_threads, (uint32_t)CARD_BLOCK_THREADS)
                               : CARD_BLOCK_THREADS;
}

uint64_t most_dynamic_shared(const Registered *registered)
{
    if (registered->most_dynamic_shared >= 0)
        return (uint64_t)registered->most_dynamic_shared;
    return CARD_SHARED_BYTES -
           MIN(registered->kernel->static_shared_bytes, (uint64_t)CARD_SHARED_BYTES);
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

static cudaError_t get_attributes(Call *call)
{
    cudaError_t status;
    const Registered *registered = call_kernel(call, call->arguments[1], &status);
    if (!registered)
        return status;
    const struct cudaFuncAttributes attributes = {
        .sharedSizeBytes = registered->kernel->static_shared_bytes,
        .localSizeBytes = registered->kernel->local_bytes,
        .maxThreadsPerBlock = (int)most_threads(registered->kernel),
        .numRegs = ASSUMED_REGISTERS,
        .ptxVersion = CARD_MAJOR * 10 + CARD_MINOR,
        .binaryVersion = CARD_MAJOR * 10 + CARD_MINOR,
        .maxDynamicSharedSizeBytes = (int)most_dynamic_shared(registered),
        .preferredShmemCarveout = cudaSharedmemCarveoutDefault,
    };
    return call_give(call, call->arguments[0], &attributes, sizeof attributes);
}

static cudaError_t set_attribute(Call *call)
{
    cudaError_t status;
    Registered *registered = call_kernel(call, call->arguments[0], &status);
    if (!registered || call->arguments[1] != cudaFuncAttributeMaxDynamicSharedMemorySize)
        return status;
    const int bytes = (int)call->arguments[2];
    if (bytes < 0 ||
        (uint64_t)bytes + registered->kernel->static_shared_bytes > CARD_SHARED_OPT_IN_BYTES)
        return call_fail(call, cudaErrorInvalidValue,
                         "it asks for %d bytes of dynamic shared memory, and a block of this card "
                         "can have %d in all",
                         bytes, CARD_SHARED_OPT_IN_BYTES);
    registered->most_dynamic_shared = bytes;
    return cudaSuccess;
}

static cudaError_t set_cache_preference(Call *call)
{
    cudaError_t status;
    call_kernel(call, call->arguments[0], &status);
    return status;
}

static cudaError_t get_occupancy(Call *call)
{
    cudaError_t status;
    const Registered *registered = call_kernel(call, call->arguments[1], &status);
    if (!registered)
        return status;
    if ((int)call->arguments[2] <= 0)
        return call_fail(call, cudaErrorInvalidValue, "a block needs at least one thread");
    const bool fits = call->arguments[3] <= most_dynamic_shared(registered);
    const uint32_t blocks =
        blocks_per_multiprocessor(registered->kernel, call->arguments[2], call->arguments[3]);
    return call_give_int(call, call->arguments[0], fits ? (int)blocks : 0);
}

static cudaError_t lack_configuration(Call *call)
{
    return call_fail(call, cudaErrorMissingConfiguration, "a kernel is called without <<<>>>");
}

const Entry kernel_entries[] = {
    {"cudaLaunchKernel", launches_answer, ENTRY_WORK},
    {"cudaLaunchKernelExC", launches_answer, ENTRY_WORK},
    {"cudaLaunchCooperativeKernel", launches_answer, ENTRY_WORK},
    {"__cudaPopCallConfiguration", lack_configuration, ENTRY_WORK},
    {"cudaFuncGetAttributes", get_attributes, ENTRY_WORK},
    {"cudaFuncSetAttribute", set_attribute, ENTRY_WORK},
    {"cudaFuncSetCacheConfig", set_cache_preference, ENTRY_WORK},
    {"cudaOccupancyMaxActiveBlocksPerMultiprocessor", get_occupancy, ENTRY_WORK},
    {"cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags", get_occupancy, ENTRY_WORK},
    {0},
};
