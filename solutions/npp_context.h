// What the peers that call NPP share: its description of the card and the stream.
#pragma once

#include <cuda_runtime_api.h>
#include <nppdefs.h>

// Describes the current card and the default stream. The query is slow, so it is made only once.
static inline cudaError_t npp_context(NppStreamContext *context)
{
    static NppStreamContext kept;
    if (kept.nMultiProcessorCount == 0) {
        cudaDeviceProp card;
        cudaError_t status = cudaGetDevice(&kept.nCudaDeviceId);
        if (status == cudaSuccess)
            status = cudaGetDeviceProperties(&card, kept.nCudaDeviceId);
        if (status != cudaSuccess)
            return status;

        kept.nMultiProcessorCount = card.multiProcessorCount;
        kept.nMaxThreadsPerMultiProcessor = card.maxThreadsPerMultiProcessor;
        kept.nMaxThreadsPerBlock = card.maxThreadsPerBlock;
        kept.nSharedMemPerBlock = card.sharedMemPerBlock;
        kept.nCudaDevAttrComputeCapabilityMajor = card.major;
        kept.nCudaDevAttrComputeCapabilityMinor = card.minor;
    }
    *context = kept;
    return cudaSuccess;
}
