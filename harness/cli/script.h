// Runs one of the workbook's own shell scripts for a command.
#pragma once

#include "base/workspace.h"

// `script` is relative to the workspace's `share`, and NULL ends `arguments`. The script shares the
// terminal. Returns its exit code.
int script_run(const Workspace *workspace, const char *script, const char *const *arguments);
