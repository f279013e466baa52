// Turns the names in PTX back into those of the source.
#pragma once

// Both return an interned string.

// Keeps namespaces and template arguments, but not the result or the parameters: "scan<float>".
// A very long one is cut to "cub::DeviceScanKernel<...>".
const char *ptx_function_source_name(const char *mangled);

// The last identifier alone: "tile" for an array declared inside a kernel.
const char *ptx_variable_source_name(const char *mangled);
