// Runs a program that is trusted, such as git or one of Slurm's.
#pragma once

#include <glib.h>

// Returns what the program printed to stdout, which the caller frees; or NULL, with its stderr as
// the error. `folder` may be NULL.
char *tool_run(const char *folder, const char *const *argv, GError **error);
