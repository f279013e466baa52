/// \file
/// Says where and why a CUDA call failed. All of it is in this header, so any .c or .cu can use it.
#pragma once

#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stdio.h>

/// True if `call` returns cudaSuccess. Otherwise prints the call, its line and the error on stderr.
#define CUDA_OK(call) cuda_ok((call), #call, __FILE__, __LINE__)

static inline bool cuda_ok(cudaError_t status, const char *call, const char *file, int line)
{
    if (status == cudaSuccess)
        return true;
    fflush(stdout);
    if (status == cudaErrorNotYetImplemented)
        fprintf(stderr, "%s:%d: %s reached a function that is still a stub: see its TODOs.\n", file,
                line, call);
    else
        fprintf(stderr, "%s:%d: %s failed with %s: %s\n", file, line, call,
                cudaGetErrorName(status), cudaGetErrorString(status));
    return false;
}
