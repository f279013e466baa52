// Put before common/setup/probe.cu, this has the runtime answer as it would on another machine.
// The environment describes that machine: IMITATED_CARD is its compute capability ("86"),
// IMITATED_DRIVER and IMITATED_RUNTIME are versions (12040), and IMITATED_START and IMITATED_LAUNCH
// are the errors, by number, of the first call and of the launch.
#pragma once

#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

static int imitated(const char *variable, int otherwise)
{
    const char *text = getenv(variable);
    return text ? (int)strtol(text, NULL, 10) : otherwise;
}

static cudaError_t imitated_count(int *count)
{
    *count = 1;
    return (cudaError_t)imitated("IMITATED_START", cudaSuccess);
}

static cudaError_t imitated_properties(cudaDeviceProp *card, int)
{
    snprintf(card->name, sizeof card->name, "Imitated GPU");
    card->major = imitated("IMITATED_CARD", 0) / 10;
    card->minor = imitated("IMITATED_CARD", 0) % 10;
    return cudaSuccess;
}

#undef cudaGetDeviceProperties
#define cudaGetDeviceProperties imitated_properties
#define cudaGetDeviceCount imitated_count
#define cudaDriverGetVersion(version) (*(version) = imitated("IMITATED_DRIVER", 0))
#define cudaRuntimeGetVersion(version) (*(version) = imitated("IMITATED_RUNTIME", CUDART_VERSION))
#define cudaGetLastError() ((cudaError_t)imitated("IMITATED_LAUNCH", cudaSuccess))
#define cudaDeviceSynchronize() cudaSuccess
