// Sends a runtime call to the card. Its names are visible to the student's link, hence the prefix.
#pragma once

#include "sim/standin/protocol.h"

#include <cuda_runtime_api.h>
#include <stdbool.h>

// Forwards the enclosing function under its own name. Every argument travels as 64 bits.
#define FORWARD(...)                                                                               \
    workbook_standin_forward(__func__, (const uint64_t[LINK_ARGUMENTS]){__VA_ARGS__}, NULL)
#define WORD(value) ((uint64_t)(value))

// Defines a function that does nothing else.
#define FORWARDED(declarator, ...)                                                                 \
    cudaError_t declarator                                                                         \
    {                                                                                              \
        return FORWARD(__VA_ARGS__);                                                               \
    }

// With no `callers`, the present ones are sent.
cudaError_t workbook_standin_forward(const char *function, const uint64_t *arguments,
                                     const LinkTrace *callers);

// Tells the card the device's name for a kernel or variable. Waits for an answer only if asked to.
void workbook_standin_register(const char *function, const void *host_address, const char *module,
                               const char *name, bool has_answer);

// See SIM_MISSING_FUNCTION.
cudaError_t workbook_standin_missing(const char *name, int is_librarys);

// Gives the address of one of the driver's functions, or ends the run. `result` may be NULL.
cudaError_t workbook_standin_find_driver_function(const char *symbol, void **function, int *result);

// Zeros if the launch asks for no clusters.
static inline dim3 workbook_standin_cluster_of(const cudaLaunchConfig_t *config)
{
    dim3 cluster = {0, 0, 0};
    for (const cudaLaunchAttribute *each = config->attrs;
         each && each < config->attrs + config->numAttrs; each++)
        if (each->id == cudaLaunchAttributeClusterDimension)
            cluster =
                (dim3){each->val.clusterDim.x, each->val.clusterDim.y, each->val.clusterDim.z};
    return cluster;
}

// For the signal handler: whether this thread is inside a call, and if it is, the way to report.
bool workbook_standin_is_in_call(void);
void workbook_standin_interrupt(const uint64_t *arguments, const LinkTrace *callers);

// Returns the stack pointer that a signal interrupted, or 0 outside a handler.
uintptr_t workbook_standin_trace(LinkTrace *trace);

void workbook_standin_catch_signals(void);

// The callers of the <<<>>> that is being launched, once; otherwise NULL.
const LinkTrace *workbook_standin_take_launch_site(void);
