// Stops a thread that reaches the end of a device function which should have returned a value.
#pragma once

#include <glib.h>

// The -G PTX, with a trap at each such end that nvcc's `warnings` (of Warning) name. nvcc also
// warns of ends that nothing can reach, and those traps are never met. The caller frees it.
char *endings_trap(const char *ptx, const GPtrArray *warnings);
