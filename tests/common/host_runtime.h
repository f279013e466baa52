// Just enough of the CUDA runtime, over host memory, to test common/ with no card and no simulator.
#pragma once

typedef struct {
    const char *device_name;
    int synchronisations;
    int live_allocations;
} HostRuntime;

// The runtime's functions have no parameter through which to pass it.
extern HostRuntime host_runtime;
