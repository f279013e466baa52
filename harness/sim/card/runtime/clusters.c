// Checks a launch's clusters, and answers the questions about them.
#include "sim/card/runtime/clusters.h"

#include "sim/model/occupancy.h"

enum { PORTABLE_BLOCKS = 8 };

static uint32_t most_blocks(const SimCard *card, const Registered *registered)
{
    const uint32_t own = registered->kernel->max_cluster_blocks;
    const uint32_t most = registered->allows_large_clusters
                              ? card->options.model->cluster_blocks
                              : MIN(card->options.model->cluster_blocks, PORTABLE_BLOCKS);
    return own ? MIN(own, most) : most;
}

Phrase clusters_settle(const SimCard *card, const Registered *registered, ExecLaunch *launch,
                       cudaError_t *status)
{
    const uint32_t *required = registered->required_cluster;
    uint32_t *cluster = launch->cluster;
    *status = cudaErrorInvalidClusterSize;
    const bool is_asked = (cluster[0] | cluster[1] | cluster[2]) != 0;
    if (!is_asked && !(required[0] | required[1] | required[2]))
        return (Phrase){""};
    if (!is_asked)
        memcpy(cluster, required, sizeof launch->cluster);
    if (required[0] && memcmp(cluster, required, sizeof launch->cluster) != 0)
        return phrase("it asks for clusters of %s, and the kernel's are %s",
                      phrase_index(cluster).text, phrase_index(required).text);
    uint64_t blocks = 1;
    for (size_t axis = 0; axis < 3; axis++) {
        if (cluster[axis] == 0 || launch->grid[axis] % cluster[axis] != 0)
            return phrase("a grid of %s is no whole number of clusters of %s",
                          phrase_index(launch->grid).text, phrase_index(cluster).text);
        blocks *= cluster[axis];
    }
    const uint32_t most = MAX(most_blocks(card, registered), 1);
    if (blocks > most)
        return phrase("a cluster of %s has more than the %u block%s that this kernel's can have",
                      phrase_index(cluster).text, most, most == 1 ? "" : "s");
    return (Phrase){""};
}

cudaError_t clusters_set_attribute(Call *call, Registered *registered, int attribute, int value)
{
    if (attribute == cudaFuncAttributeNonPortableClusterSizeAllowed)
        registered->allows_large_clusters = value != 0;
    if (attribute < cudaFuncAttributeRequiredClusterWidth ||
        attribute > cudaFuncAttributeRequiredClusterDepth)
        return cudaSuccess;
    if (registered->kernel->required_cluster[0])
        return call_fail(call, cudaErrorInvalidValue, "the kernel has __cluster_dims__ already");
    registered->required_cluster[attribute - cudaFuncAttributeRequiredClusterWidth] =
        (uint32_t)value;
    return cudaSuccess;
}

static cudaError_t get_largest_cluster(Call *call)
{
    cudaError_t status;
    const Registered *registered = call_kernel(call, call->arguments[1], &status);
    return registered
               ? call_give_int(call, call->arguments[0], (int)most_blocks(call->card, registered))
               : status;
}

// After the kernel come a block's threads, its dynamic shared bytes and the blocks of a cluster.
// A card's multiprocessors are in groups that no cluster spans, so its own answer may be lower.
static cudaError_t get_active_clusters(Call *call)
{
    cudaError_t status;
    const Registered *registered = call_kernel(call, call->arguments[1], &status);
    if (!registered)
        return status;
    const uint32_t *required = registered->required_cluster;
    const uint64_t size =
        call->arguments[4] ? call->arguments[4] : (uint64_t)required[0] * required[1] * required[2];
    if (size == 0 || size > most_blocks(call->card, registered))
        return call_fail(call, cudaErrorInvalidClusterSize,
                         "a cluster must have from 1 to %u blocks",
                         most_blocks(call->card, registered));
    if (call->arguments[2] == 0 || call->arguments[2] > CARD_BLOCK_THREADS)
        return call_fail(call, cudaErrorInvalidValue, "a block must have from 1 to %d threads",
                         CARD_BLOCK_THREADS);
    const uint32_t blocks = occupancy_blocks(
        call->card->options.model, registered->resources.registers, (uint32_t)call->arguments[2],
        registered->kernel->static_shared_bytes + call->arguments[3]);
    const uint64_t clusters = (uint64_t)blocks * call->card->options.multiprocessors / size;
    return call_give_int(call, call->arguments[0], (int)MAX(clusters, blocks > 0));
}

const Entry cluster_entries[] = {
    {"cudaOccupancyMaxPotentialClusterSize", get_largest_cluster, ENTRY_WORK},
    {"cudaOccupancyMaxActiveClusters", get_active_clusters, ENTRY_WORK},
    {0},
};
