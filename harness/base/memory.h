// The memory that Linux will let this process have: the machine's, less what a container or a batch
// job withholds by control groups. /proc and /sys are looked for under `root`.
#pragma once

#include <stdint.h>

// The least of the machine's memory and the groups' limits.
uint64_t memory_total_bytes(const char *root);

// How much more can be filled before Linux ends some process for it; UINT64_MAX if nothing says.
uint64_t memory_free_bytes(const char *root);

// "/", unless a test imitates a container with WORKBOOK_SYSTEM_ROOT.
const char *memory_system_root(void);

// One for each core, or for each 2 GB if that is fewer.
uint32_t memory_graders_at_once(void);

// What `ulimit -v` lets a process map, whether or not it fills it; UINT64_MAX if there is no limit.
uint64_t memory_address_bytes(void);

// What this process can still map and fill, with a margin for all else.
uint64_t memory_usable_bytes(void);

// How many of this group's processes Linux has ended for want of memory; UINT64_MAX if not known.
uint64_t memory_kill_count(const char *root);
