// The runtime's functions that describe and configure a kernel.
#include "sim/card/runtime/launches.h"
#include "sim/card/runtime/properties.h"
#include "sim/card/runtime/symbols.h"

// PTX has unlimited registers, so the count that a card would use is not known.
enum { ASSUMED_REGISTERS = 32 };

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
