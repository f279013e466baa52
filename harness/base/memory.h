// The memory that Linux will let this process have: the machine's, less what a container or a batch
// job withholds by control groups. /proc and /sys are looked for under `root`.
#pragma once

#include <stdint.h>

// The least of the machine's memory and the groups' limits.
uint64_t memory_total_bytes(const char *root);

// How much more can be filled before Linux ends some process for it; UINT64_MAX if nothing says.
uint64_t memory_free_bytes(const char *root);

// How many of this group's processes Linux has ended for want of memory; UINT64_MAX if not known.
uint64_t memory_kill_count(const char *root);
