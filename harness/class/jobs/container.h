// The container that the grader runs in: how much memory it has, and work that stays within that.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// The least of the machine's memory and the limits of the control groups that this process is in.
uint32_t container_megabytes(void);

// Runs in a process of its own, and returns whether it did its work.
typedef bool (*ContainedWork)(void *context);

// Does the work, with `folder` for its temporary files, but stops it and all that it started after
// `seconds`, or before it fills the container. Returns NULL if it ended well. Otherwise nothing
// that it left can be trusted, and the result says why; the caller frees it.
char *container_run(ContainedWork work, void *context, const char *folder, uint32_t seconds);
