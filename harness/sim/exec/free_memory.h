// How much more memory Linux would let this process fill before it ended some process for it.
#pragma once

#include <stdint.h>

// The least that the machine and this process's control groups have left, or UINT64_MAX if none of
// them says. /proc and /sys are looked for under `root`.
uint64_t free_memory_bytes(const char *root);
