// The runtime's functions that describe and configure a kernel.
#include "sim/card/runtime/clusters.h"
#include "sim/card/runtime/launches.h"
#include "sim/card/runtime/properties.h"
#include "sim/card/runtime/symbols.h"
#include "sim/model/occupancy.h"

static cudaError_t get_attributes(Call *call)
{
    cudaError_t status;
    const Registered *registered = call_kernel(call, call->arguments[1], &status);
    if (!registered)
        return status;
    const SimResources *resources = &registered->resources;
    const int version = (int)architecture_number(call->card->options.model->architecture);
    const struct cudaFuncAttributes attributes = {
        .sharedSizeBytes = registered->kernel->static_shared_bytes,
        .localSizeBytes = resources->stack_bytes,
        .maxThreadsPerBlock = (int)MIN(most_threads(registered->kernel),
                                       occupancy_most_threads(resources->registers)),
        .numRegs = (int)resources->registers,
        .ptxVersion = version,
        .binaryVersion = version,
        .maxDynamicSharedSizeBytes = (int)most_dynamic_shared(registered),
        .preferredShmemCarveout = cudaSharedmemCarveoutDefault,
        .clusterDimMustBeSet = registered->kernel->required_cluster[0] != 0,
        .requiredClusterWidth = (int)registered->required_cluster[0],
        .requiredClusterHeight = (int)registered->required_cluster[1],
        .requiredClusterDepth = (int)registered->required_cluster[2],
        .nonPortableClusterSizeAllowed = registered->allows_large_clusters,
    };
    return call_give(call, call->arguments[0], &attributes, sizeof attributes);
}

static cudaError_t set_attribute(Call *call)
{
    cudaError_t status;
    Registered *registered = call_kernel(call, call->arguments[0], &status);
    if (!registered)
        return status;
    if (call->arguments[1] != cudaFuncAttributeMaxDynamicSharedMemorySize)
        return clusters_set_attribute(call, registered, (int)call->arguments[1],
                                      (int)call->arguments[2]);
    const int bytes = (int)call->arguments[2];
    const CardModel *model = call->card->options.model;
    const uint32_t most = card_block_shared_bytes(model);
    if (bytes < 0 || (uint64_t)bytes + registered->kernel->static_shared_bytes > most)
        return call_fail(call, cudaErrorInvalidValue,
                         "it asks for %d bytes of dynamic shared memory, and on the %s a block "
                         "can have %u in all",
                         bytes, model->name, most);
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
    const bool fits = call->arguments[2] <= most_threads(registered->kernel) &&
                      call->arguments[3] <= most_dynamic_shared(registered);
    const uint32_t blocks = occupancy_blocks(
        call->card->options.model, registered->resources.registers, (uint32_t)call->arguments[2],
        registered->kernel->static_shared_bytes + call->arguments[3]);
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
