// A kernel as its callers see it, and the spaces and orders of the memory that it uses.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    PTX_SPACE_GENERIC, // only in instructions: the address itself tells the space
    PTX_SPACE_GLOBAL,
    PTX_SPACE_SHARED,
    PTX_SPACE_CONST,
    PTX_SPACE_LOCAL,
    PTX_SPACE_PARAM,
} PtxSpace;

// How an access or a fence is ordered. Atomics are at least relaxed; `membar` is acquire-release.
typedef enum {
    PTX_ORDER_WEAK,
    PTX_ORDER_VOLATILE,
    PTX_ORDER_RELAXED,
    PTX_ORDER_ACQUIRE,
    PTX_ORDER_RELEASE,
    PTX_ORDER_ACQUIRE_RELEASE,
} PtxOrder;

typedef enum {
    PTX_SCOPE_BLOCK,
    PTX_SCOPE_CLUSTER, // only in instructions
    PTX_SCOPE_DEVICE,
    PTX_SCOPE_SYSTEM,
} PtxScope;

typedef struct PtxProgram PtxProgram;
typedef struct PtxFunction PtxFunction;
typedef struct PtxVariable PtxVariable;

typedef struct {
    uint32_t offset; // in the kernel's block of parameters
    uint32_t size;
} PtxParameter;

// What a kernel, or anything that it can call, has instructions for.
typedef enum {
    PTX_USES_COPIES = 1 << 0, // cp.async
    PTX_USES_BULK = 1 << 1,   // the copy engine
    PTX_USES_WGMMA = 1 << 2,
    PTX_USES_MBARRIERS = 1 << 3,
    PTX_USES_CLUSTER_BARRIER = 1 << 4,
    PTX_USES_NEIGHBOURS = 1 << 5, // the shared memory of other blocks
} PtxUse;

typedef struct {
    const char *name; // interned, as the source spells it, without parameters: "scan<float>"
    const PtxParameter *parameters;
    uint32_t parameter_count;
    uint32_t parameter_bytes;
    uint64_t static_shared_bytes; // of all that it can call too, laid out as a card would
    uint64_t local_bytes;         // for each thread, of the kernel alone
    uint32_t max_threads;         // from __launch_bounds__, or 0
    uint32_t required_block[3];   // from .reqntid, or zeros
    uint32_t required_cluster[3]; // from __cluster_dims__, or zeros
    uint32_t max_cluster_blocks;  // from __launch_bounds__, or 0
    uint32_t uses;                // a set of PtxUse
    // A device function or variable that the kernel can reach and that no module defines, which a
    // real linker would refuse. NULL if there is none. Running into it is `unsupported`.
    const char *undefined_symbol;
    const PtxFunction *function;
} PtxKernel;
