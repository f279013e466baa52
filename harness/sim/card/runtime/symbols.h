// The program's PTX, and the host's addresses of its kernels and variables.
#pragma once

#include "sim/card/memory/allocation.h"
#include "sim/card/runtime/call.h"

typedef struct Symbols {
    PtxProgram *program;
    const char *module_problem; // why some PTX could not be read
    GString *resources;         // what ptxas said of the kernels
    GHashTable *kernels;        // host address -> Registered
    GHashTable *variables;      // likewise
} Symbols;

typedef struct {
    char *module;
    char *name;
    const PtxKernel *kernel;      // once it has been looked up
    SimResources resources;       // likewise
    int64_t most_dynamic_shared;  // from cudaFuncSetAttribute, or -1
    uint32_t required_cluster[3]; // likewise, or from the kernel; or zeros
    bool allows_large_clusters;
} Registered;

Symbols *symbols_create(const char *const *library_folders);
void symbols_destroy(Symbols *symbols);

// These return NULL once they have failed the call with `*status`.
Registered *call_kernel(Call *call, uint64_t host_address, cudaError_t *status);
Allocation *call_symbol(Call *call, uint64_t host_address, cudaError_t *status);

uint64_t most_dynamic_shared(const Registered *registered);
